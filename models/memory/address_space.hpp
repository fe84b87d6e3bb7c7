#pragma once

#include <cstdint>
#include <span>

namespace tensim {

// What the NoC and the host reach at a place on the grid. An access to nothing throws Fault.
class AddressSpace {
 public:
  virtual ~AddressSpace() = default;
  virtual void read(uint64_t address, std::span<uint8_t> bytes) = 0;
  virtual void write(uint64_t address, std::span<const uint8_t> bytes) = 0;
};

}  // namespace tensim
