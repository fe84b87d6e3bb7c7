// Square roots, by way of an estimate of 1 / sqrt(x).
#pragma once

#include "sfpu/floats.h"

namespace ckernel::vector_unit {

template <bool kWide>
struct Sqrt : Function {
  static void compute(Assembler& v) {
    constexpr Register x = L0, t = L1, m = L2, exponent = L3, y = L4, root = L5, u = L6, p = L7;
    // Zeros and +infinity are their own roots, and all else but a positive number has a NaN.
    v.biased_exponent(exponent, x);
    v.where_zero(exponent);
    v.without_mantissa(x, x);
    v.other_lanes();
    v.move(m, x);
    v.move(t, x);
    v.bitwise_xor(t, kInfinity);
    v.where_nonzero(t);
    v.set_bits(x, kNanBits);
    v.where_not_negative(m);
    v.where_below(t, exponent, 0xFF);

    if constexpr (kWide) {
      // Scales m by a power of four to between 1 and 4, so that the residual cannot underflow.
      v.set_bits(x, kExponentBias + 1);
      v.subtract_from(exponent, x);
      v.shift_right(exponent, 1);
      v.shift_left(exponent, kMantissaBits);
      v.add_integer(m, exponent);
      v.add_integer(m, exponent);
    }

    // Halving and negating the bits is right to 4%, and a fitted factor makes that 15 bits.
    v.move(y, m);
    v.shift_right(y, 1);
    v.set_bits(t, 0x5F37'0000);
    v.subtract_from(y, t);
    v.multiply(root, m, y);
    v.multiply(u, root, y);
    polynomial(v, p, u, t, 0.378954023F, -1.25897503F, 1.88001728F);
    v.multiply(root, root, p);

    if constexpr (kWide) {
      // One step of Newton's method: root + (m - root^2) / (2 root).
      v.multiply(y, y, p);
      v.negate(t, root);
      v.multiply_add(m, root, t, m);
      v.times_power_of_two(y, y, -1);
      v.multiply_add(root, m, y, root);
      v.move(x, exponent);
      v.subtract_from(x, root);
    } else {
      v.round_to_8_bits(x, root);
    }
    v.all_lanes();
  }
};

}  // namespace ckernel::vector_unit
