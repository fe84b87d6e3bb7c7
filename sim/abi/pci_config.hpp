#pragma once

#include <array>

#include "models/chip/chip_description.hpp"

namespace tensim {

// The 64-byte header of the device's PCI configuration space. Accesses throw Fault.
class PciConfig {
 public:
  // Where a BAR answers, whatever the host writes to its register.
  struct Bar {
    uint64_t base;
    uint64_t bytes;
  };

  explicit PciConfig(const ChipDescription& chip);

  uint32_t read(uint32_t bus_device_function, uint32_t offset) const;
  void write(uint32_t bus_device_function, uint32_t offset, uint32_t value);

  // BAR0, BAR2 and BAR4.
  const std::array<Bar, 3>& bars() const { return bars_; }

 private:
  struct Register {
    uint32_t value = 0;
    uint32_t writable = 0;
  };

  std::array<Bar, 3> bars_;
  std::array<Register, 16> registers_{};
};

}  // namespace tensim
