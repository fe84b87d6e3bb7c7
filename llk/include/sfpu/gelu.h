// gelu(x) = x P(x), where P is the normal distribution function. With a = |x|, its tail is
// P(-a) = e^(-a^2 / 2) R(a), and R is close to a polynomial in 1 / (a + 2.5). Nothing cancels, so
// tiny results are as accurate as large ones.
#pragma once

#include "sfpu/exp.h"

namespace ckernel::vector_unit {

template <bool kWide>
struct Gelu : Function {
  static void prepare(Assembler& v) { Exp<kWide>::prepare(v); }

  static void compute(Assembler& v) {
    constexpr Register x = L0, a = L2, bell = L3, minus_ratio = L4;
    where_not_nan(v, x, t);
    v.magnitude(a, x);
    v.set(t, 13.25F);  // From here on the tail is zero.
    v.at_most(a, t);
    compute_bell(v, bell, a);
    compute_minus_ratio(v, minus_ratio, a);

    // The tail itself may underflow where its product with x does not.
    v.multiply(a, a, minus_ratio);
    v.save_lanes();
    v.where_not_negative(x);
    v.multiply_add(bell, bell, minus_ratio, kOne);
    v.move(a, x);
    v.restore_lanes();
    v.multiply(a, a, bell);
    if constexpr (!kWide) v.round_to_8_bits(a, a);
    v.take_magnitude(x, a);
    v.all_lanes();
  }

 private:
  static constexpr Register t = L1;

  // y = e^(-a^2 / 2)
  static void compute_bell(Assembler& v, Register y, Register a) {
    constexpr Register r = L4, power = L5, low = L6, minus_half = L7, n = L7;
    v.set(minus_half, -0.5F);
    if constexpr (kWide) {
      // Rounding the square would cost up to 64 ulp, so it is an exact part plus a small one.
      v.round_to_11_bits(r, a);
      v.subtract(low, a, r);
      v.add(t, a, r);
      v.multiply(low, low, minus_half);
      v.multiply(y, r, minus_half);
      v.multiply(low, low, t);
      v.multiply(r, r, y);
      v.add(y, r, low);
      Exp<kWide>::split(v, n, power, y, t);
      v.multiply_add(r, n, t, r);
      v.set(t, -Exp<kWide>::kLn2Low);
      v.multiply_add(low, n, t, low);
      v.add(r, r, low);
    } else {
      v.multiply(r, a, minus_half);
      v.multiply(r, r, a);
      Exp<kWide>::split(v, n, power, r, t);
      v.multiply_add(r, n, t, r);
    }
    Exp<kWide>::near_zero(v, y, r, t);
    v.multiply(y, y, power);
  }

  // y = -R(a)
  static void compute_minus_ratio(Assembler& v, Register y, Register a) {
    constexpr Register u = L5;
    v.set(t, -2.5F);
    v.subtract(y, t, a);
    reciprocal<kWide ? 24 : 14>(v, u, y, t);
    if constexpr (kWide) {
      polynomial(v, y, u, t, -304.083221F, 667.690369F, -576.970642F, 224.898254F, -28.0492954F,
                 2.3823514F, -3.53528047F, -2.08302045F, -0.997546375F, -0.398942173F, 0.0F);
    } else {
      polynomial(v, y, u, t, 8.0390625F, -5.3984375F, -1.9609375F, -0.992675781F, -0.399414062F,
                 0.0F);
    }
  }
};

}  // namespace ckernel::vector_unit
