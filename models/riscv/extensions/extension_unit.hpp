// How a core hands instructions to its floating-point and vector units.
#pragma once

#include <array>
#include <cstdint>

namespace tensim::riscv {

using IntegerRegisters = std::array<uint32_t, 32>;

// The core's memory, for one aligned access of 1, 2 or 4 bytes at a time.
class DataPort {
 public:
  virtual uint32_t load(uint32_t address, unsigned bytes) = 0;
  virtual void store(uint32_t address, unsigned bytes, uint32_t value) = 0;

 protected:
  ~DataPort() = default;
};

}  // namespace tensim::riscv
