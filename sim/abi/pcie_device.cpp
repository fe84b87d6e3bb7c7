#include "sim/abi/pcie_device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/common/bits.hpp"

namespace tensim {
namespace {

constexpr uint32_t kVendorId = 0x1E52;
constexpr uint64_t kBar0 = 1ULL << 32;
constexpr uint32_t kBarIs64Bit = 4;
constexpr unsigned kWindowBits = 21;
constexpr uint64_t kWindowBytes = 1U << kWindowBits;
constexpr uint64_t kWindowConfig = kBar0 + 0x1FC00000;

}  // namespace

PcieDevice::PcieDevice(const ChipDescription& chip, Simulator& simulator)
    : device_id_(chip.pci_device_id), generation_(chip.generation), simulator_(simulator) {}

uint32_t PcieDevice::read_config(uint32_t bus_device_function, uint32_t offset) const {
  if (bus_device_function != 0) return ~0U;  // An empty slot, which ends the host's enumeration.
  switch (offset) {
    case 0x00: return device_id_ << 16 | kVendorId;
    case 0x10: return static_cast<uint32_t>(kBar0) | kBarIs64Bit;
    case 0x14: return kBar0 >> 32;
    default: throw_not_modelled(fmt::format("PCI configuration offset {:#x}", offset));
  }
}

// Null for an access elsewhere.
uint32_t* PcieDevice::window_config_word(uint64_t bus_address, size_t count) {
  const uint64_t offset = bus_address - kWindowConfig;
  if (offset >= sizeof window_config_) return nullptr;
  if (offset % 4 != 0 || count != 4)
    throw_undefined("a TLB register was accessed other than as one word");
  return &window_config_[offset / 4];
}

// A window's three words hold the page number, then the tile's X and Y, then the mode.
PcieDevice::Target PcieDevice::through_window(uint64_t bus_address, size_t count) const {
  if (generation_ == Generation::wormhole) {
    const uint32_t word = window_config_[(bus_address - kBar0) / (1 << 20) % 156 * 2];
    return {{bits(word, 16, 6), bits(word, 22, 6)},
            uint64_t{bits(word, 0, 16)} << 20 | bus_address % (1 << 20)};
  }
  constexpr unsigned kMulticast = 5;
  const uint64_t window = (bus_address - kBar0) >> kWindowBits;
  const uint64_t offset = bus_address % kWindowBytes;
  if (window >= kWindows) throw_not_modelled(fmt::format("PCI address {:#x}", bus_address));
  if (offset + count > kWindowBytes) throw_undefined("a host access runs past its TLB window");
  const uint32_t* words = &window_config_[window * kWordsPerWindow];
  if (bit(words[2], kMulticast)) throw_not_modelled("multicast TLB windows");
  const uint64_t page = uint64_t{bits(words[1], 0, 11)} << 32 | words[0];
  return {{bits(words[1], 11, 6), bits(words[1], 17, 6)}, page << kWindowBits | offset};
}

void PcieDevice::read(uint64_t bus_address, std::span<uint8_t> bytes) {
  if (const uint32_t* word = window_config_word(bus_address, bytes.size())) {
    std::ranges::copy(bytes_of(*word), bytes.begin());
    return;
  }
  const Target target = through_window(bus_address, bytes.size());
  simulator_.read(target.tile, target.address, bytes);
}

void PcieDevice::write(uint64_t bus_address, std::span<const uint8_t> bytes) {
  if (uint32_t* word = window_config_word(bus_address, bytes.size())) {
    *word = load_as<uint32_t>(bytes.data());
    return;
  }
  const Target target = through_window(bus_address, bytes.size());
  simulator_.write(target.tile, target.address, bytes);
  if (std::ranges::find(tiles_in_use_, target.tile) == tiles_in_use_.end())
    tiles_in_use_.push_back(target.tile);
}

}  // namespace tensim
