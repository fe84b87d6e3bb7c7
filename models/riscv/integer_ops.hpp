// What the integer instructions compute. `b` is rs2 or the immediate.
#pragma once

#include <algorithm>

#include "models/common/bits.hpp"
#include "models/riscv/branch_predictor.hpp"
#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

constexpr int32_t as_signed(uint32_t value) { return static_cast<int32_t>(value); }

// Each bit of `stages` swaps neighbouring groups of 1, 2, 4, 8 or 16 bits.
constexpr uint32_t swap_bit_groups(uint32_t value, uint32_t stages) {
  constexpr uint32_t kLowGroups[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};
  for (unsigned stage = 0; stage < 5; ++stage) {
    const unsigned width = 1U << stage;
    if (bit(stages, stage))
      value = (value & kLowGroups[stage]) << width | (value >> width & kLowGroups[stage]);
  }
  return value;
}

constexpr uint32_t fill_nonzero_bytes(uint32_t value) {
  for (uint32_t byte = 0xFF; byte != 0; byte <<= 8) {
    if ((value & byte) != 0) value |= byte;
  }
  return value;
}

[[gnu::always_inline]] constexpr uint32_t compute(Op op, uint32_t a, uint32_t b) {
  using enum Op;
  const int shift = static_cast<int>(b % 32);
  // 64 bits hold every product, and the quotient of the smallest number by -1.
  const int64_t wide_a = as_signed(a);
  const int64_t wide_b = as_signed(b);
  switch (op) {
    case add:
    case addi:
    case amoadd: return a + b;
    case sub: return a - b;
    case slt:
    case slti: return wide_a < wide_b ? 1 : 0;
    case sltu:
    case sltiu: return a < b ? 1 : 0;
    case bit_and:
    case andi:
    case amoand: return a & b;
    case bit_or:
    case ori:
    case amoor: return a | b;
    case bit_xor:
    case xori:
    case amoxor: return a ^ b;
    case sll:
    case slli: return a << shift;
    case srl:
    case srli: return a >> shift;
    case sra:
    case srai: return as_signed(a) >> shift;

    case mul: return a * b;
    case mulh: return wide_a * wide_b >> 32;
    case mulhsu: return wide_a * int64_t{b} >> 32;
    case mulhu: return uint64_t{a} * b >> 32;
    case div: return b == 0 ? ~0U : static_cast<uint32_t>(wide_a / wide_b);
    case divu: return b == 0 ? ~0U : a / b;
    case rem: return b == 0 ? a : static_cast<uint32_t>(wide_a % wide_b);
    case remu: return b == 0 ? a : a % b;

    case sh1add: return (a << 1) + b;
    case sh2add: return (a << 2) + b;
    case sh3add: return (a << 3) + b;
    case andn: return a & ~b;
    case orn: return a | ~b;
    case xnor: return ~(a ^ b);
    case min:
    case amomin: return wide_a < wide_b ? a : b;
    case max:
    case amomax: return wide_a < wide_b ? b : a;
    case minu:
    case amominu: return std::min(a, b);
    case maxu:
    case amomaxu: return std::max(a, b);
    case rol: return std::rotl(a, shift);
    case ror:
    case rori: return std::rotr(a, shift);
    case clz: return std::countl_zero(a);
    case ctz: return std::countr_zero(a);
    case cpop: return std::popcount(a);
    case sext_b: return sign_extend(a, 8);
    case sext_h: return sign_extend(a, 16);
    case zext_h:
    case pack: return (a & 0xFFFF) | b << 16;
    case orc_b: return fill_nonzero_bytes(a);
    case rev8: return swap_bit_groups(a, 24);
    case brev8: return swap_bit_groups(a, 7);
    case grevi: return swap_bit_groups(a, b);
    default: return b;  // lui and amoswap
  }
}

constexpr bool branch_taken(Op op, uint32_t a, uint32_t b) {
  switch (op) {
    case Op::beq: return a == b;
    case Op::bne: return a != b;
    case Op::blt: return as_signed(a) < as_signed(b);
    case Op::bge: return as_signed(a) >= as_signed(b);
    case Op::bltu: return a < b;
    default: return a >= b;
  }
}

// Where a jump or a branch goes, or kNotTaken.
constexpr uint32_t outcome_of(Kind kind, Op op, uint32_t pc, uint32_t a, uint32_t b,
                              uint32_t immediate) {
  if (kind == Kind::jump_register) return (a + immediate) & ~1U;
  return kind == Kind::jump || branch_taken(op, a, b) ? pc + immediate : BranchPredictor::kNotTaken;
}

// `raw` holds the loaded bytes at its low end.
constexpr uint32_t extend_loaded(const Decoded& load, uint32_t raw) {
  switch (load.op) {
    case Op::lb: return sign_extend(raw, 8);
    case Op::lh: return sign_extend(raw, 16);
    case Op::lbu: return raw & 0xFF;
    case Op::lhu: return raw & 0xFFFF;
    case Op::float_load: return load.access_bytes() == 2 ? raw | 0xFFFF0000 : raw;
    default: return raw;
  }
}

}  // namespace tensim::riscv
