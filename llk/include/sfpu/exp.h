// e^x = 2^n e^r, where n is the integer nearest to x / ln 2. scripts/fit_vector_functions.py gives
// the polynomials.
#pragma once

#include "sfpu/floats.h"

namespace ckernel::vector_unit {

template <bool kWide>
struct Exp : Function {
  static constexpr Register kLog2E = C1, kRounder = C2;
  // The product of n and the first part is exact.
  static constexpr float kLn2High = 0.693359375F, kLn2Low = -2.12194440e-4F;

  static void prepare(Assembler& v) {
    set_constant(v, kLog2E, bits_of(1.44269504F));
    // A sum with this has no fraction, and the biased exponent of 2^n in its low bits.
    set_constant(v, kRounder, bits_of(0x1.8p23F + kExponentBias));
  }

  // For x from -88 to 89. `power` is 2^n, which is zero for n = -127 and infinity for 128.
  static void split(Assembler& v, Register n, Register power, Register x, Register minus_ln2) {
    v.multiply_add(power, x, kLog2E, kRounder);
    v.set(minus_ln2, kWide ? -kLn2High : -(kLn2High + kLn2Low));
    v.subtract(n, power, kRounder);
    v.shift_left(power, kMantissaBits);
  }

  static void near_zero(Assembler& v, Register y, Register r, Register scratch) {
    if constexpr (kWide) {
      polynomial(v, y, r, scratch, 0.0013863123F, 0.0083674388F, 0.0416672453F, 0.166665345F, 0.5F,
                 1.0F, 1.0F);
    } else {
      polynomial(v, y, r, scratch, 0.166625977F, 0.50390625F, 1.0F, 1.0F);
    }
  }

  static void compute(Assembler& v) {
    constexpr Register x = L0, t = L1, n = L2, power = L3, y = L4;
    where_not_nan(v, x, t);
    v.set(t, -88);
    v.at_least(x, t);
    v.set(t, 89);
    v.at_most(x, t);
    split(v, n, power, x, t);
    v.multiply_add(x, n, t, x);
    if constexpr (kWide) {
      v.set(t, -kLn2Low);
      v.multiply_add(x, n, t, x);
    }
    near_zero(v, y, x, t);
    // The largest float stands in for 2^128, as the product may yet be finite.
    v.add_immediate(t, kInfinity, -1);
    v.at_most(power, t);
    v.multiply(x, y, power);
    if constexpr (!kWide) v.round_to_8_bits(x, x);
    v.all_lanes();
  }
};

}  // namespace ckernel::vector_unit
