#include "sim/abi/host_memory.hpp"

#include <fmt/format.h>

#include <optional>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "sim/input/input_error.hpp"

namespace tensim {
namespace {

// A region's registers. An address takes two, the low half first.
constexpr unsigned kEnable = 1;
constexpr unsigned kBase = 2;
constexpr unsigned kLimitLow = 4;
constexpr unsigned kTarget = 5;
constexpr unsigned kLimitHigh = 8;  // Blackhole only.
constexpr uint64_t kRegionStride = 0x200;

[[noreturn]] void throw_no_callback(uint64_t address) {
  throw InputError(fmt::format(
      "the chip accessed the host's memory at {:#x}, but libttsim_set_pci_dma_mem_callbacks has "
      "not installed a callback",
      address));
}

}  // namespace

void DmaCallbacks::read(uint64_t address, std::span<uint8_t> bytes) const {
  if (on_read == nullptr) throw_no_callback(address);
  on_read(address, bytes.data(), bytes.size());
}

void DmaCallbacks::write(uint64_t address, std::span<const uint8_t> bytes) const {
  if (on_write == nullptr) throw_no_callback(address);
  on_write(address, bytes.data(), bytes.size());
}

void HostMemory::read(uint64_t address, std::span<uint8_t> bytes) {
  callbacks_.read(host_address(address, bytes.size()), bytes);
}

void HostMemory::write(uint64_t address, std::span<const uint8_t> bytes) {
  callbacks_.write(host_address(address, bytes.size()), bytes);
}

uint32_t* HostMemory::register_at(uint64_t offset) {
  offset -= chip_ == Generation::wormhole ? 0x1200 : 0x1000;
  const uint64_t region = offset / kRegionStride;
  const uint64_t word = offset % kRegionStride / 4;
  return region < kRegions && word < Region().size() ? &outbound_[region][word] : nullptr;
}

uint64_t HostMemory::host_address(uint64_t address, size_t count) const {
  if (chip_ == Generation::wormhole) {
    constexpr uint64_t kWindow = 0x8'0000'0000;
    constexpr uint64_t kWindowBytes = 0xFFFE'0000;
    if (address >= kWindow && address - kWindow + count <= kWindowBytes)
      return translated(address - kWindow, count);
  } else {
    // The top bits choose PCI Express attributes, and whether to translate.
    constexpr unsigned kOffsetBits = 58;
    const uint64_t window = address >> kOffsetBits;
    const uint64_t offset = address - (window << kOffsetBits);
    if (window < 8) return window < 4 ? offset : translated(offset, count);
  }
  throw_not_modelled(fmt::format("address {:#x} of the PCI Express tile", address));
}

// An address that no region claims passes unchanged.
uint64_t HostMemory::translated(uint64_t address, size_t count) const {
  std::optional<uint64_t> result;
  for (const Region& region : outbound_) {
    const auto joined = [&](unsigned low, unsigned high) {
      return uint64_t{region[high]} << 32 | region[low];
    };
    const uint64_t base = joined(kBase, kBase + 1);
    const uint64_t limit =
        joined(kLimitLow, chip_ == Generation::wormhole ? kBase + 1 : kLimitHigh);
    const uint64_t last = address + count - 1;
    if (!bit(region[kEnable], 31) || last < base || address > limit) continue;
    if (result || address < base || last > limit) {
      throw_undefined(fmt::format(
          "an access of {} bytes to the host at {:#x} is not within one iATU region alone", count,
          address));
    }
    result = joined(kTarget, kTarget + 1) + (address - base);
  }
  return result.value_or(address);
}

}  // namespace tensim
