// Steps that several floating-point functions share. `scratch` is overwritten.
#pragma once

#include <cstdint>

#include "sfpu/tiles.h"

namespace ckernel::vector_unit {

inline constexpr std::uint32_t kNanBits = 0x7FC0'0000, kSignBit = 0x8000'0000;

inline void where_not_nan(Assembler& v, Register x, Register scratch) {
  v.magnitude(scratch, x);
  v.where_not_above(scratch, kInfinity);
}

// A NaN whose mantissa is all in the low half, as Wormhole's can be, would round to infinity.
inline void replace_nan(Assembler& v, Register x, Register scratch) {
  v.magnitude(scratch, x);
  v.where_above(scratch, kInfinity);
  v.set_bits(x, kNanBits);
  v.all_lanes();
}

// Leaves the nearest bfloat16 in the high half of L0, and ties go to the even one. The hardware's
// own rounding sends them away from zero, and loses NaNs.
struct NearestEven {
  static constexpr Register kLowestBit = L6, kUnderHalf = L7;

  static void prepare(Assembler& v) {
    v.set_bits(kLowestBit, 1);
    v.set_bits(kUnderHalf, 0x7FFF);
  }
  static void round(Assembler& v, Register scratch) {
    v.high_half_of_l0(scratch);
    v.bitwise_and(scratch, kLowestBit);
    v.add_integer(scratch, kUnderHalf);
    v.add_integer(L0, scratch);
  }
};

// Horner's rule, from the highest power down. Each coefficient loads while the multiplier is busy.
inline void polynomial(Assembler& v, Register y, Register x, Register scratch, float highest,
                       auto... others) {
  const auto step = [&](float coefficient) {
    if (coefficient == 0) return v.multiply(y, y, x);
    if (coefficient == 1) return v.multiply_add(y, y, x, kOne);
    v.set(scratch, coefficient);
    v.multiply_add(y, y, x, scratch);
  };
  v.set(y, highest);
  (step(others), ...);
}

// Newton's method doubles the number of correct bits, and one more term triples it.
template <int kBits, int kWanted>
void refine_reciprocal(Assembler& v, Register y, Register minus_x, Register scratch) {
  if constexpr (kBits < kWanted) {
    constexpr bool kTriples = 4 * kBits < kWanted || (2 * kBits < kWanted && 3 * kBits >= kWanted);
    v.multiply_add(scratch, minus_x, y, kOne);
    if (kTriples) v.multiply_add(scratch, scratch, scratch, scratch);
    v.multiply_add(y, y, scratch, y);
    refine_reciprocal<(kTriples ? 3 : 2) * kBits, kWanted>(v, y, minus_x, scratch);
  }
}

// y = 1 / x to at least kBits bits, for a positive x that is nowhere near the ends of the range.
template <int kBits>
void reciprocal(Assembler& v, Register y, Register minus_x, Register scratch) {
  if constexpr (kOnWormhole) {
    // A float's bits are roughly its logarithm, so negating them is right to 5%.
    v.set_bits(scratch, 0xFEF3'0000);
    v.move(y, minus_x);
    v.subtract_from(y, scratch);
  } else {
    v.estimate_minus_reciprocal(y, minus_x);
  }
  refine_reciprocal<kOnWormhole ? 4 : 7, kBits>(v, y, minus_x, scratch);
}

}  // namespace ckernel::vector_unit
