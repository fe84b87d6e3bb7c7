// ELWADD, ELWSUB and ELWMUL on Highway.
#include <algorithm>

#include "models/numeric/matrix_arithmetic.hpp"
#include "models/numeric/matrix_formats.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numeric/matrix_element_wise.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "models/numeric/matrix_accumulator-inl.hpp"
#include "models/numeric/matrix_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tensim::numeric::HWY_NAMESPACE {
namespace {

struct Terms {
  Wide exponent;
  Wide value;
};

HWY_INLINE Terms zero_if_underflowed(Wide exponent, Wide value) {
  const auto survives = hn::Gt(exponent, wide(0));
  return {hn::IfThenElseZero(survives, exponent), hn::IfThenElseZero(survives, value)};
}

HWY_INLINE Wide product(const SrcLanes& a, const SrcLanes& b, MatrixMode mode) {
  const Wide magnitude =
      hn::Mul(sliced(a.magnitude, slice_of_a(mode)), sliced(b.magnitude, slice_of_b(mode)));
  return with_sign(hn::Xor(a.sign, b.sign), magnitude);
}

HWY_INLINE Wide integer_sum(const SrcLanes& a, const SrcLanes& b) {
  return hn::Add(with_sign(a.sign, a.magnitude), with_sign(b.sign, b.magnitude));
}

HWY_INLINE Terms float_product(const SrcLanes& a, const SrcLanes& b, MatrixMode mode) {
  const auto nonzero = hn::Gt(hn::Min(a.magnitude, b.magnitude), wide(0));
  const Wide exponent = hn::IfThenElseZero(nonzero, hn::Add(a.exponent, b.exponent));
  return zero_if_underflowed(hn::Add(exponent, wide(product_rebias(mode))), product(a, b, mode));
}

HWY_INLINE Terms float_sum(SrcLanes a, SrcLanes b, MatrixMode mode) {
  if (!mode.flush_b) {
    // Even unflushed, +0 gets no implicit one.
    const auto plus_zero =
        hn::Eq(hn::Or3(b.sign, hn::ShiftLeft<kSrcFractionBits + 1>(b.exponent), b.magnitude),
               wide(kSrcImplicitOne));
    b.magnitude = hn::IfThenZeroElse(plus_zero, b.magnitude);
  }
  const Wide largest = hn::Max(a.exponent, b.exponent);
  a.magnitude = shift_ties_up(a.magnitude, hn::Sub(largest, a.exponent));
  b.magnitude = shift_ties_up(b.magnitude, hn::Sub(largest, b.exponent));
  const Wide value = integer_sum(a, b);

  const int rebias = product_rebias(mode);
  const Terms usual = zero_if_underflowed(hn::Add(largest, wide(src_bias(mode) + rebias)), value);
  // An unflushed SrcB datum survives at exponent zero.
  const auto tiny = hn::Eq(largest, wide(0));
  return {hn::IfThenElse(tiny, wide(std::max(rebias, 0)), usual.exponent),
          hn::IfThenElse(tiny, value, usual.value)};
}

// One loop for each kind of result, so that none has to decide anything.
template <bool kMultiply, bool kInteger>
void combine_as(bool negate_b, const SrcBlock& a_rows, const SrcBlock& b_rows, MatrixMode mode,
                DestBlock& dest) {
  const Wide sign_flip = wide(negate_b ? -1 : 0);
  Sums<int32_t> sums;
  for (unsigned row = 0; row < kBlockRows; ++row) {
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      const SrcLanes a = load_src(&a_rows[row][column], mode.a, true);
      SrcLanes b = load_src(&b_rows[row][column], mode.b, mode.flush_b);
      b.sign = hn::Xor(b.sign, sign_flip);
      if constexpr (kInteger) {
        accumulate_integer(dest, row, column, kMultiply ? product(a, b, mode) : integer_sum(a, b));
      } else {
        const Terms result = kMultiply ? float_product(a, b, mode) : float_sum(a, b, mode);
        store_wide(result.exponent, &sums.exponents[row][column]);
        store_wide(result.value, &sums.values[row][column]);
      }
    }
  }
  if constexpr (!kInteger) accumulate_floats(dest, kBlockRows, mode, sums);
}

template <bool kMultiply>
constexpr auto loop_for(MatrixMode mode) {
  return mode.a == SrcStyle::int8 ? combine_as<kMultiply, true> : combine_as<kMultiply, false>;
}

void combine(ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode, DestBlock& dest) {
  const auto loop = op == ElementOp::multiply ? loop_for<true>(mode) : loop_for<false>(mode);
  loop(op == ElementOp::subtract, a, b, mode, dest);
}

}  // namespace
}  // namespace tensim::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensim {
namespace numeric {
HWY_EXPORT(combine);
}  // namespace numeric

void element_wise(ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode,
                  DestBlock& dest) {
  using namespace numeric;
  HWY_DYNAMIC_DISPATCH(combine)(op, a, b, mode, dest);
}

}  // namespace tensim
#endif
