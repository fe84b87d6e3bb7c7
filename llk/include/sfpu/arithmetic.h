// Floating-point functions of a few instructions. All are correctly rounded and pass NaNs on.
#pragma once

#include "sfpu/floats.h"

namespace ckernel::vector_unit {

// For a function whose result comes from the multiply-add.
template <bool kWide>
struct RoundedFunction : ShortFunction {
  static void prepare(Assembler& v) {
    if constexpr (!kWide) NearestEven::prepare(v);
  }
  static void round(Assembler& v) {
    if constexpr (!kWide && kOnWormhole) replace_nan(v, L0, L1);
    if constexpr (!kWide) NearestEven::round(v, L1);
  }
};

template <bool kWide>
struct Add : RoundedFunction<kWide> {
  static void compute(Assembler& v) {
    v.add(L0, L0, L1);
    Add::round(v);
  }
};

template <bool kWide>
struct Subtract : RoundedFunction<kWide> {
  static void compute(Assembler& v) {
    v.subtract(L0, L0, L1);
    Subtract::round(v);
  }
};

template <bool kWide>
struct Multiply : RoundedFunction<kWide> {
  static void compute(Assembler& v) {
    v.multiply(L2, L0, L1);
    v.bitwise_xor(L0, L1);  // The multiply-add loses the sign of a zero.
    v.take_magnitude(L0, L2);
    Multiply::round(v);
  }
};

template <bool kWide>
struct Square : RoundedFunction<kWide> {
  static void compute(Assembler& v) {
    v.multiply(L0, L0, L0);
    Square::round(v);
  }
};

template <bool>
struct Abs : ShortFunction {
  static void compute(Assembler& v) { v.magnitude(L0, L0); }
};

template <bool>
struct Negative : ShortFunction {
  static void compute(Assembler& v) { v.negate(L0, L0); }
};

template <bool>
struct Max : ShortFunction {
  static void compute(Assembler& v) {
    v.at_least(L0, L1);
    // A NaN with its sign bit set has lost.
    v.magnitude(L2, L1);
    v.where_above(L2, kInfinity);
    v.set_bits(L0, kNanBits);
    v.all_lanes();
  }
};

template <bool>
struct Relu : ShortFunction {
  static void compute(Assembler& v) {
    where_not_nan(v, L0, L1);
    v.at_least(L0, kZero);
    v.all_lanes();
  }
};

}  // namespace ckernel::vector_unit
