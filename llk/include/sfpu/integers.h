// Two's complement arithmetic in 32-bit DEST. Results wrap round.
#pragma once

#include "sfpu/tiles.h"

namespace ckernel::vector_unit {

template <bool kWide, typename Base = ShortFunction>
struct IntegerFunction : Base {
  static void prepare(Assembler& /*v*/) { LLK_ASSERT(kWide, "int32 needs 32-bit DEST"); }
};

template <bool kWide>
struct AddIntegers : IntegerFunction<kWide> {
  static void compute(Assembler& v) { v.add_integer(L0, L1); }
};

template <bool kWide>
struct SubtractIntegers : IntegerFunction<kWide> {
  static void compute(Assembler& v) {
    v.subtract_from(L1, L0);
    v.move(L0, L1);
  }
};

template <bool kWide>
struct MaxOfIntegers : IntegerFunction<kWide> {
  static void compute(Assembler& v) {
    v.at_least(L0, L1);
    // Read as sign and magnitude, two negative numbers come out in the wrong order.
    v.where_negative(L0);
    v.move(L0, L1);
    v.all_lanes();
  }
};

template <bool kWide>
struct ReluOfInteger : IntegerFunction<kWide> {
  static void compute(Assembler& v) { v.at_least(L0, kZero); }
};

template <bool kWide>
struct MultiplyIntegers : IntegerFunction<kWide, Function> {
  static void prepare(Assembler& v) {
    IntegerFunction<kWide>::prepare(v);
    if constexpr (kOnWormhole) set_constant(v, kDigitMask, (1 << kDigitBits) - 1);
  }

  static void compute(Assembler& v) {
    if constexpr (kOnWormhole) {
      multiply_as_floats(v);
    } else {
      multiply_in_two_digits(v);
    }
  }

 private:
  static constexpr int kDigitBits = 11;
  static constexpr Register kDigitMask = C1;

  static void multiply_in_two_digits(Assembler& v) {
    constexpr Register a = L0, b = L1, high = L2, a_top = L3, b_top = L4;
    v.move(a_top, a);
    v.shift_right(a_top, kMantissaBits);
    v.move(b_top, b);
    v.shift_right(b_top, kMantissaBits);
    v.multiply_23_bits(high, a, b, /*high=*/true);
    v.multiply_23_bits(a_top, a_top, b);
    v.multiply_23_bits(b_top, b_top, a);
    v.multiply_23_bits(a, a, b);
    v.add_integer(high, a_top);
    v.add_integer(high, b_top);
    v.shift_left(high, kMantissaBits);
    v.add_integer(a, high);
  }

  // `x` keeps the top digit.
  static void split_into_floats(Assembler& v, Register x, Register middle, Register low) {
    const auto take_digit = [&](Register digit) {
      v.move(digit, x);
      v.bitwise_and(digit, kDigitMask);
      v.to_float(digit, digit);
      v.shift_right(x, kDigitBits);
    };
    take_digit(low);
    take_digit(middle);
    v.to_float(x, x);
  }

  // Each column of the long multiplication sums to under 2^23, so added to 2^23 it is a mantissa.
  static void multiply_as_floats(Assembler& v) {
    constexpr Register a2 = L0, b2 = L1, a1 = L2, b1 = L3, a0 = L4, b0 = L5, offset = L6;
    constexpr Register top = L0, middle = L7, low = L6;
    split_into_floats(v, a2, a1, a0);
    split_into_floats(v, b2, b1, b0);
    v.set(offset, 0x1p23F);
    v.multiply_add(top, a2, b0, offset);
    v.multiply_add(middle, a1, b0, offset);
    v.multiply_add(top, a1, b1, top);
    v.multiply_add(middle, a0, b1, middle);
    v.multiply_add(top, a0, b2, top);
    v.multiply_add(low, a0, b0, offset);
    v.shift_left(top, kDigitBits);
    v.add_integer(top, middle);
    v.shift_left(top, kDigitBits);  // Which also drops both exponents.
    v.mantissa(low, low);
    v.add_integer(top, low);
  }
};

}  // namespace ckernel::vector_unit
