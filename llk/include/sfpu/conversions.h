// Rounding to whole numbers, and changes of type.
#pragma once

#include <cstdint>

#include "sfpu/floats.h"
#include "sfpu/integers.h"

namespace ckernel::vector_unit {

template <bool>
struct Trunc : ShortFunction {
  static constexpr Register kFractionBitsOfOne = L7;

  static void prepare(Assembler& v) { v.set_bits(kFractionBitsOfOne, kMantissaBits); }

  // Selects the bits of L0 that are not fraction.
  static void whole_part_mask(Assembler& v, Register mask, Register scratch) {
    v.set_bits(mask, kSignBit);
    v.where_magnitude_reaches_one(scratch, L0);
    v.set_bits(mask, ~0U);
    v.where_not_above(scratch, kFractionBitsOfOne);
    v.shift_left_by(mask, scratch);
    v.all_lanes();
  }

  static void compute(Assembler& v) {
    whole_part_mask(v, L1, L2);
    v.bitwise_and(L0, L1);
  }
};

template <bool kWide>
struct Floor : Trunc<kWide> {
  static void compute(Assembler& v) {
    constexpr Register x = L0, mask = L1, fraction = L2;
    Floor::whole_part_mask(v, mask, fraction);
    v.bitwise_not(fraction, mask);
    v.bitwise_and(fraction, x);
    v.bitwise_and(x, mask);
    v.where_negative(x);
    v.where_nonzero(fraction);
    v.subtract(x, x, kOne);
    v.all_lanes();
  }
};

// Truncates and saturates. A NaN becomes zero.
template <bool kWide>
struct FloatToInteger : IntegerFunction<kWide, Function> {
  static void compute(Assembler& v) {
    constexpr Register result = L0, x = L1, exponent = L2, t = L3;
    v.move(x, result);
    v.set_bits(result, 0);
    where_not_nan(v, x, t);
    v.where_magnitude_reaches_one(exponent, x);
    v.set_bits(result, kSignBit - 1);
    v.move(t, x);
    v.shift_right(t, 31);
    v.add_integer(result, t);
    v.where_below(t, exponent, 31);
    v.significand(result, x);
    v.add_immediate(exponent, exponent, -static_cast<int>(kMantissaBits));
    v.shift_left_by(result, exponent);
    v.where_negative(x);
    v.subtract_from(result, kZero);
    v.all_lanes();
  }
};

// To the nearest even float32.
template <bool kWide>
struct IntegerToFloat : IntegerFunction<kWide> {
  static void compute(Assembler& v) {
    constexpr Register x = L0, size = L1;
    v.integer_magnitude(size, x);
    v.to_float(size, size);
    v.where_negative(size);  // The magnitude of -2^31 did not fit.
    v.set(size, 0x1p31F);
    v.all_lanes();
    v.take_magnitude(x, size);
  }
};

// In 32-bit DEST, to the nearest even bfloat16. The packer then has nothing left to round.
template <bool>
struct FloatToBfloat16 : ShortFunction {
  static constexpr Register kHighHalf = L5;

  static void prepare(Assembler& v) {
    NearestEven::prepare(v);
    v.set_bits(kHighHalf, 0xFFFF'0000);
  }
  static void compute(Assembler& v) {
    replace_nan(v, L0, L1);
    NearestEven::round(v, L1);
    v.bitwise_and(L0, kHighHalf);
  }
};

// Turns tiles that were unpacked from one format into what the packer needs for another. It is
// the packer that rounds to the block formats.
template <bool kWide>
void typecast(Tiles tiles, std::uint32_t from, std::uint32_t to) {
  using enum DataFormat;
  const bool from_integer = is_one_of<Int32>(from), to_integer = is_one_of<Int32>(to);
  LLK_ASSERT((from_integer || is_float_format(from)) && (to_integer || is_float_format(to)),
             "Int32 is the only integer format here");
  if (from_integer && !to_integer) apply<IntegerToFloat, kWide>(tiles);
  if (to_integer && !from_integer) apply<FloatToInteger, kWide>(tiles);
  if (kWide && is_one_of<Float16_b>(to) && from != to && !IS_BFP_FORMAT(from)) {
    apply<FloatToBfloat16, kWide>(tiles);
  }
}

}  // namespace ckernel::vector_unit
