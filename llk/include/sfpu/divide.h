// Division. The significands are divided by themselves, with the divisor's between 2 and 4, and a
// multiplication by a power of two then deals with the exponents, zeros and infinities.
#pragma once

#include "sfpu/floats.h"

namespace ckernel::vector_unit {

// d = -2 / x, with the mantissa of x ignored. Zero and infinity trade places.
inline void invert_exponent(Assembler& v, Register d, Register x) {
  v.bitwise_not(d, x);
  v.without_mantissa(d, d);
}

inline void minus_divisor(Assembler& v, Register d, Register x) {
  v.with_exponent(d, x, 1);
  v.minus_magnitude(d, d);
}

template <bool kWide>
struct Reciprocal : Function {
  static void compute(Assembler& v) {
    constexpr Register x = L0, t = L1, minus_m = L2, y = L3;
    where_not_nan(v, x, t);
    minus_divisor(v, minus_m, x);
    reciprocal<kWide ? 28 : 18>(v, y, minus_m, t);
    invert_exponent(v, t, x);
    if constexpr (!kWide) v.round_to_8_bits(y, y);
    v.multiply(y, y, t);
    v.take_magnitude(x, y);
    v.all_lanes();
  }
};

// Correctly rounded.
template <bool kWide>
struct Divide : Function {
  static void compute(Assembler& v) {
    constexpr Register scale = L2, inverse = L3;
    minus_divisor(v, minus_m, b);
    // No quotient of bfloat16 numbers is within 2^-17 of a tie.
    reciprocal<18>(v, q, minus_m, t);
    v.with_exponent(remainder, a, 0);
    v.magnitude(remainder, remainder);
    if constexpr (kWide) {
      divide_significands(v);
    } else {
      v.multiply(q, q, remainder);
    }
    v.without_mantissa(scale, a);
    invert_exponent(v, inverse, b);
    if constexpr (!kWide) v.round_to_8_bits(q, q);

    // The power of two could overflow where the quotient does not.
    v.where_magnitude_reaches_one(t, scale);
    v.where_magnitude_reaches_one(t, inverse);
    v.times_power_of_two(scale, scale, -2);
    v.times_power_of_two(q, q, 2);
    v.all_lanes();
    v.multiply(scale, scale, inverse);

    where_not_nan(v, a, t);
    v.multiply(q, q, scale);
    where_not_nan(v, b, t);
    where_not_nan(v, scale, t);
    v.bitwise_xor(a, b);
    v.take_magnitude(a, q);
    v.other_lanes();
    v.set_bits(a, kNanBits);
    v.all_lanes();
  }

 private:
  static constexpr Register a = L0, b = L1, minus_m = L2, remainder = L3, q = L4, t = L5;

  // Long division, with `q` at first the reciprocal. The multiply-add keeps only 27 bits of a
  // product, so the factors are cut short enough for the remainders to be exact.
  static void divide_significands(Assembler& v) {
    constexpr Register digit = L6, minus_high = L7, minus_low = minus_m;
    v.multiply(digit, remainder, q);
    v.round_to_11_bits(minus_high, minus_m);
    v.subtract(minus_low, minus_m, minus_high);
    v.round_to_11_bits(digit, digit);
    v.multiply_add(remainder, digit, minus_high, remainder);
    v.set(t, -0x1p-28F);
    v.multiply_add(remainder, digit, minus_low, remainder);
    // The bias exceeds the error, so the right quotient is this or the next float up.
    v.multiply_add(q, remainder, q, t);
    v.add(q, q, digit);

    // The remainder at the midpoint of the two says which.
    v.subtract(digit, q, digit);
    v.without_mantissa(t, q);
    v.times_power_of_two(t, t, -24);
    v.add(digit, digit, t);
    v.multiply_add(remainder, digit, minus_high, remainder);
    v.multiply_add(remainder, digit, minus_low, remainder);
    v.where_not_negative(remainder);
    v.add_immediate(q, q, 1);
    v.all_lanes();
  }
};

// ttnn's accurate mode: x / 0 has the sign of x, whichever the zero.
template <bool kWide>
struct DivideByUnsignedZero : Function {
  static void compute(Assembler& v) {
    v.add(L1, L1, kZero);
    Divide<kWide>::compute(v);
  }
};

}  // namespace ckernel::vector_unit
