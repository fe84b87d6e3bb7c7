// How a core hands instructions to its floating-point and vector units.
#pragma once

#include <array>
#include <cstdint>

namespace tensim::riscv {

using IntegerRegisters = std::array<uint32_t, 32>;

// What the core's scoreboard needs to know about an instruction. Registers 1 to 31 are x1 to x31,
// 32 to 63 are f0 to f31, and 0 is none. Vector registers do not appear.
struct ExtensionOperands {
  enum class Kind : uint8_t { arithmetic, load, store, configure };
  static constexpr unsigned kFirstFloatRegister = 32;

  std::array<uint8_t, 3> sources{};  // In the order rs1, rs2, rs3.
  uint8_t destination = 0;
  Kind kind = Kind::arithmetic;
};

// The core's memory, for one aligned access of 1, 2 or 4 bytes at a time.
class DataPort {
 public:
  virtual uint32_t load(uint32_t address, unsigned bytes) = 0;
  virtual void store(uint32_t address, unsigned bytes, uint32_t value) = 0;

 protected:
  ~DataPort() = default;
};

}  // namespace tensim::riscv
