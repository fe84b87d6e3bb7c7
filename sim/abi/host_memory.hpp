#pragma once

#include <array>

#include "models/isa/generation.hpp"
#include "models/memory/address_space.hpp"

namespace tensim {

// The host's memory at its own addresses, through the callbacks that it has installed.
struct DmaCallbacks {
  void (*on_read)(uint64_t address, void* bytes, uint32_t size) = nullptr;
  void (*on_write)(uint64_t address, const void* bytes, uint32_t size) = nullptr;

  // These throw InputError if the callback is missing.
  void read(uint64_t address, std::span<uint8_t> bytes) const;
  void write(uint64_t address, std::span<const uint8_t> bytes) const;
};

// The host's memory as tiles see it in the PCI Express tile, behind the controller's address
// translation unit (iATU).
class HostMemory final : public AddressSpace {
 public:
  HostMemory(Generation chip, DmaCallbacks callbacks) : chip_(chip), callbacks_(callbacks) {}

  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;

  // The translation unit's register at this offset in BAR2, or null.
  uint32_t* register_at(uint64_t offset);

 private:
  static constexpr unsigned kRegions = 16;
  using Region = std::array<uint32_t, 9>;

  uint64_t host_address(uint64_t address, size_t count) const;
  uint64_t translated(uint64_t address, size_t count) const;

  Generation chip_;
  DmaCallbacks callbacks_;
  std::array<Region, kRegions> outbound_{};
};

}  // namespace tensim
