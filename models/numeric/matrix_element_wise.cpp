// ELWADD, ELWSUB and ELWMUL on Highway.
#include <algorithm>
#include <cstdint>

#include "models/numeric/highway_targets.hpp"
#include "models/numeric/matrix_arithmetic.hpp"
#include "models/numeric/matrix_reference.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numeric/matrix_element_wise.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include "models/numeric/matrix_accumulator-inl.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {
namespace {

struct Terms {
  Wide exponent;
  Wide value;
};

// Divides by 2^places and rounds to nearest, ties upwards.
HWY_INLINE Wide shift_ties_up(Wide value, Wide places) {
  return hn::ShiftRight<1>(scale_down(value + value, places) + wide(1));
}

HWY_INLINE Terms zero_if_underflowed(Wide exponent, Wide value) {
  const auto survives = hn::Gt(exponent, wide(0));
  return {hn::IfThenElseZero(survives, exponent), hn::IfThenElseZero(survives, value)};
}

// The operations are objects so that what depends on the mode is worked out before the loop.
class Product {
 public:
  HWY_INLINE explicit Product(MatrixMode mode)
      : Product(slice_of_a(mode), slice_of_b(mode), product_rebias(mode)) {}

  HWY_INLINE Wide of_integers(const SrcLanes& a, const SrcLanes& b) const {
    const Wide in_place = hn::Mul(hn::And(a.magnitude, a_mask_), hn::And(b.magnitude, b_mask_));
    return with_sign(hn::Xor(a.sign, b.sign), in_place);
  }

  HWY_INLINE Terms of_floats(const SrcLanes& a, const SrcLanes& b) const {
    const auto nonzero = hn::Gt(hn::Min(a.magnitude, b.magnitude), wide(0));
    const Wide exponent = hn::IfThenElseZero(nonzero, hn::Add(a.exponent, b.exponent));
    const Wide value = hn::ShiftRightSame(hn::ShiftLeftSame(of_integers(a, b), padding_), offset_);
    return zero_if_underflowed(hn::Add(exponent, rebias_), value);
  }

 private:
  HWY_INLINE Product(Slice a, Slice b, int rebias)
      : a_mask_(wide(low_bits(a.width) << a.lowest_bit)),
        b_mask_(wide(low_bits(b.width) << b.lowest_bit)),
        rebias_(wide(rebias)),
        padding_(a.padding + b.padding),
        offset_(a.lowest_bit + b.lowest_bit) {}

  // Slices are multiplied where they lie, which for integers is where they belong.
  Wide a_mask_;
  Wide b_mask_;
  Wide rebias_;
  int padding_;
  int offset_;
};

class Sum {
 public:
  HWY_INLINE explicit Sum(MatrixMode mode)
      : rebias_(wide(src_bias(mode) + product_rebias(mode))),
        lowest_exponent_(wide(std::max(product_rebias(mode), 0))),
        flush_b_(mode.flush_b) {}

  static HWY_INLINE Wide of_integers(const SrcLanes& a, const SrcLanes& b) {
    return hn::Add(with_sign(a.sign, a.magnitude), with_sign(b.sign, b.magnitude));
  }

  HWY_INLINE Terms of_floats(SrcLanes a, SrcLanes b) const {
    if (!flush_b_) {
      // Even unflushed, +0 gets no implicit one.
      const Wide fields = hn::Or3(b.sign, b.exponent, hn::Xor(b.magnitude, wide(kSrcImplicitOne)));
      b.magnitude = hn::IfThenZeroElse(hn::Eq(fields, wide(0)), b.magnitude);
    }
    const Wide largest = hn::Max(a.exponent, b.exponent);
    a.magnitude = shift_ties_up(a.magnitude, hn::Sub(largest, a.exponent));
    b.magnitude = shift_ties_up(b.magnitude, hn::Sub(largest, b.exponent));
    const Wide value = of_integers(a, b);

    const Terms usual = zero_if_underflowed(hn::Add(largest, rebias_), value);
    // An unflushed SrcB datum survives at exponent zero.
    const auto tiny = hn::Eq(largest, wide(0));
    return {hn::IfThenElse(tiny, lowest_exponent_, usual.exponent),
            hn::IfThenElse(tiny, value, usual.value)};
  }

 private:
  Wide rebias_;
  Wide lowest_exponent_;
  bool flush_b_;
};

// One loop for each kind of result, so that none has to decide anything.
template <typename Operation, bool kInteger>
void combine_as(bool negate_b, const SrcBlock& a_rows, const SrcBlock& b_rows, MatrixMode mode,
                bool accumulates, DestBlock& dest) {
  const Operation operation(mode);
  const SrcReader a_reader(mode.a, true);
  const SrcReader b_reader(mode.b, mode.flush_b);
  const Wide sign_flip = wide(negate_b ? -1 : 0);
  // With nothing to add it to, a result is already a total.
  const Wide scale = wide(accumulates ? kSumShift : mode.dest_32b ? kFractionGap : 0);
  Sums sums;
  for (unsigned at = 0; at < kBlockRows * kColumns; at += kWideLanes) {
    const SrcLanes a = a_reader.load(datums_of(a_rows) + at);
    SrcLanes b = b_reader.load(datums_of(b_rows) + at);
    b.sign = hn::Xor(b.sign, sign_flip);
    if constexpr (kInteger) {
      const Wide result = operation.of_integers(a, b);
      accumulates ? accumulate_integer(result, dest, at) : store_integer(result, dest, at);
    } else {
      const Terms result = operation.of_floats(a, b);
      store_wide(result.exponent, datums_of(sums.exponents) + at);
      store_wide(hn::Shl(result.value, scale), datums_of(sums.values) + at);
    }
  }
  if constexpr (!kInteger) {
    with_dest_format(mode, [&](auto format) HWY_ATTR {
      if (accumulates) return accumulate_floats<format.value>(dest, kBlockRows, mode, sums);
      store_totals<format.value>(dest, kBlockRows, sums);
    });
  }
}

template <typename Operation>
constexpr auto loop_for(MatrixMode mode) {
  return mode.a == SrcStyle::int8 ? combine_as<Operation, true> : combine_as<Operation, false>;
}

void combine(ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode, bool accumulates,
             DestBlock& dest) {
  const auto loop = op == ElementOp::multiply ? loop_for<Product>(mode) : loop_for<Sum>(mode);
  loop(op == ElementOp::subtract, a, b, mode, accumulates, dest);
}

}  // namespace
}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tensim {

decltype(element_wise) element_wise = TENSIM_TWINS(
    [](ElementOp op, const SrcBlock& a, const SrcBlock& b, MatrixMode mode, bool accumulates,
       DestBlock& dest) { reference::element_wise(op, a, b, mode, accumulates, dest); },
    combine);

}  // namespace tensim
#endif
