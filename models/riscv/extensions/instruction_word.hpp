// The fields of a 32-bit instruction.
#pragma once

#include <cstdint>

namespace tensim::riscv {

struct InstructionWord {
  uint32_t bits;

  constexpr unsigned field(unsigned first, unsigned count) const {
    return (bits >> first) & ((1U << count) - 1);
  }
  constexpr int signed_field(unsigned first, unsigned count) const {
    return static_cast<int32_t>(bits << (32 - first - count)) >> (32 - count);
  }

  constexpr unsigned opcode() const { return field(0, 7); }
  constexpr unsigned rd() const { return field(7, 5); }
  constexpr unsigned funct3() const { return field(12, 3); }
  constexpr unsigned rs1() const { return field(15, 5); }
  constexpr unsigned rs2() const { return field(20, 5); }
  constexpr unsigned rs3() const { return field(27, 5); }
  constexpr unsigned funct6() const { return field(26, 6); }
  // Whether a vector instruction reads v0.
  constexpr bool masked() const { return field(25, 1) == 0; }
};

}  // namespace tensim::riscv
