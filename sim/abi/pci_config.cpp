#include "sim/abi/pci_config.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {
namespace {

constexpr uint32_t kVendorId = 0x1E52;
constexpr uint32_t kAcceleratorClass = 0x12U << 24;
constexpr uint32_t kBarIs64Bit = 4;
constexpr uint32_t kNoDevice = ~0U;
constexpr uint32_t kHeaderBytes = 64;
constexpr uint64_t kMebibyte = 1 << 20;

// Returns false for an empty slot.
bool addresses_device(uint32_t bus_device_function, uint32_t offset) {
  const uint32_t device = bits(bus_device_function, 3, 5);
  if (bus_device_function != device << 3)
    throw_undefined(fmt::format("PCI bus and function must be zero: {:#x}", bus_device_function));
  if (offset % 4 != 0)
    throw_undefined(fmt::format("PCI configuration offset {:#x} is misaligned", offset));
  if (device == 0 && offset >= kHeaderBytes)
    throw_not_modelled(fmt::format("PCI configuration offset {:#x}", offset));
  return device == 0;
}

}  // namespace

PciConfig::PciConfig(const ChipDescription& chip) {
  const bool wormhole = chip.generation == Generation::wormhole;
  bars_ = {{{0x1'0000'0000, 512 * kMebibyte},
            {0x1'2000'0000, kMebibyte},
            {0x8'0000'0000, (wormhole ? 32 : 32 << 10) * kMebibyte}}};
  registers_[0] = {chip.pci_device_id << 16 | kVendorId};
  registers_[1] = {0, 0xFFFF};                               // Command.
  registers_[2] = {kAcceleratorClass | (wormhole ? 1 : 0)};  // With the revision.
  registers_[3] = {0, 0xFFFF};                               // Cache line size and latency timer.
  // The host sizes a BAR by seeing which of its bits it can set.
  for (size_t index = 4; const Bar& bar : bars_) {
    const uint64_t mask = ~(bar.bytes - 1);
    registers_[index++] = {static_cast<uint32_t>(bar.base) | kBarIs64Bit,
                           static_cast<uint32_t>(mask)};
    registers_[index++] = {static_cast<uint32_t>(bar.base >> 32),
                           static_cast<uint32_t>(mask >> 32)};
  }
  registers_[15] = {0xFF, 0xFF};  // No interrupt line or pin.
}

uint32_t PciConfig::read(uint32_t bus_device_function, uint32_t offset) const {
  return addresses_device(bus_device_function, offset) ? registers_[offset / 4].value : kNoDevice;
}

void PciConfig::write(uint32_t bus_device_function, uint32_t offset, uint32_t value) {
  if (!addresses_device(bus_device_function, offset))
    throw_undefined(fmt::format("there is no PCI device {}", bus_device_function >> 3));
  Register& target = registers_[offset / 4];
  target.value ^= (target.value ^ value) & target.writable;
}

}  // namespace tensim
