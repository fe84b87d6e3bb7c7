// The second adder, which adds sums to DEST, a vector of columns at a time. Compiled once for each
// Highway target.
#if defined(TENSIM_MATRIX_ACCUMULATOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSIM_MATRIX_ACCUMULATOR_INL
#undef TENSIM_MATRIX_ACCUMULATOR_INL
#else
#define TENSIM_MATRIX_ACCUMULATOR_INL
#endif

#include <type_traits>

#include "models/numeric/matrix_lanes-inl.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {

// An input of the adder has one bit more than kDestFractionBits, to round by. A first adder's sum
// is shifted left by this much to have as many.
inline constexpr int kSumShift = kFractionGap + 1;

// Signed fixed-point numbers, and their exponents in DEST's bias.
struct alignas(64) Sums {
  Grid<int32_t> exponents;
  Grid<int32_t> values;
};

// A total has kDestFractionBits for a 32-bit DEST, and otherwise kSrcFractionBits.
template <DestFormat kFormat>
HWY_INLINE Wide aligned(Wide input, Wide places) {
  const Wide scaled = scale_down(input, places);
  if constexpr (kFormat.is_32b()) return hn::ShiftRight<1>(scaled + wide(1));
  return hn::ShiftRight<kSumShift>(scaled + wide(1 + (1 << kFractionGap)));  // Both roundings.
}

// `high` holds the high halves in DEST's order. A 32-bit format takes its low halves from `bits`.
template <DestFormat kFormat>
HWY_INLINE void store_dest(Wide high, Wide bits, DestBlock& dest, unsigned at) {
  store_wide(high, datums_of(dest.high) + at);
  if constexpr (kFormat.is_32b()) store_wide(bits & wide(0xffff), datums_of(dest.low) + at);
}

// `bits` is the exponent above the format's fraction, and `sign` has its sign in bit 31.
template <DestFormat kFormat>
HWY_INLINE Wide high_half(Wide sign, Wide bits) {
  Wide fraction;
  if constexpr (kFormat.is_32b()) {
    fraction = hn::ShiftRight<16 - kFormat.exponent_bits>(bits);
  } else {
    fraction = hn::ShiftLeft<kFormat.exponent_bits>(bits);
  }
  const Wide exponent = hn::ShiftRight<kFormat.fraction_bits>(bits);
  return hn::OrAnd(hn::OrAnd(exponent, hn::ShiftRight<16>(sign), wide(0x8000)), fraction,
                   wide(0x7fff - kFormat.highest_exponent()));
}

// The host's conversion to float normalises.
template <DestFormat kFormat>
HWY_INLINE void store_normalised(Wide total, Wide exponent, DestBlock& dest, unsigned at) {
  constexpr int kPoint = kFormat.fraction_bits;
  constexpr int kOverflow = kFormat.highest_exponent() << kPoint |
                            kFormat.overflow_fraction >> (kDestFractionBits - kPoint);
  const Wide magnitude = hn::Abs(total);
  Wide bits;
  Wide result_exponent;
  if constexpr (kFormat.is_32b()) {
    // The conversion rounds ties to even. Where it has to round at all, an odd input has no tie.
    const Wide inexact = hn::VecFromMask(kWide, magnitude > wide(2 * kDestImplicitOne - 1));
    const Wide doubled = as_bits(hn::ConvertTo(kFloats, magnitude + magnitude - inexact));
    const Wide rescale = exponent - wide(kWideBias + kPoint + 1);
    result_exponent = hn::ShiftRight<kPoint>(doubled) + rescale;
    bits = hn::IfThenElse(result_exponent < wide(kFormat.overflow_exponent()),
                          doubled + hn::ShiftLeft<kPoint>(rescale), wide(kOverflow));
  } else {
    constexpr int kDropped = kDestFractionBits - kPoint;
    constexpr int kHalfLessBias =
        (1 << (kDropped - 1)) - ((kWideBias + kSrcFractionBits) << kDestFractionBits);
    const Wide rounded =
        hn::ShiftRight<kDropped>(as_bits(hn::ConvertTo(kFloats, magnitude)) + wide(kHalfLessBias));
    bits = hn::Min(rounded + hn::ShiftLeft<kPoint>(exponent), wide(kOverflow));
    result_exponent = hn::ShiftRight<kPoint>(bits);
  }
  const WideMask nonzero = hn::Min(hn::Min(magnitude, exponent), result_exponent) > wide(0);
  store_dest<kFormat>(hn::IfThenElseZero(nonzero, high_half<kFormat>(total, bits)),
                      hn::IfThenElseZero(nonzero, bits), dest, at);
}

template <DestFormat kFormat>
HWY_INLINE void store_totals(DestBlock& dest, unsigned rows, const Sums& totals) {
  for (unsigned at = 0; at < rows * kColumns; at += kWideLanes) {
    store_normalised<kFormat>(load_wide(datums_of(totals.values) + at),
                              load_wide(datums_of(totals.exponents) + at), dest, at);
  }
}

// Adding and normalising are separate loops: together they form a chain of dependent instructions
// too long for a CPU to overlap with the next.
template <DestFormat kFormat, typename... Addends>
HWY_NOINLINE void accumulate_floats(DestBlock& dest, unsigned rows, MatrixMode mode,
                                    const Addends&... sums) {
  Sums totals;
  const Wide minus_one = wide(mode.misreads_minus_one ? kMisreadMinusOne : -1);
  for (unsigned at = 0; at < rows * kColumns; at += kWideLanes) {
    const Wide high = load_wide(datums_of(dest.high) + at);
    const Wide old_exponent = high & wide(kFormat.highest_exponent());
    // The implicit one takes the place of the sign.
    Wide significand = hn::ShiftLeft<kDestFractionBits + 1 - 15>(
        hn::OrAnd(wide(0x8000), high, wide(0x7fff - kFormat.highest_exponent())));
    if constexpr (kFormat.is_32b()) {
      significand = significand | hn::ShiftLeft<1>(load_wide(datums_of(dest.low) + at));
    }
    significand = hn::IfThenElseZero(old_exponent > wide(0), significand);

    Wide exponent = old_exponent;
    ((exponent = hn::Max(exponent, load_wide(datums_of(sums.exponents) + at))), ...);
    const Wide old = aligned<kFormat>(significand, exponent - old_exponent);
    Wide total = hn::IfThenElse(high > wide(0x7fff), hn::Neg(old), old);
    ((total = total + aligned<kFormat>(load_wide(datums_of(sums.values) + at),
                                       exponent - load_wide(datums_of(sums.exponents) + at))),
     ...);
    if constexpr (kFormat.is_32b()) total = hn::IfThenElse(total == wide(-1), minus_one, total);
    store_wide(exponent, datums_of(totals.exponents) + at);
    store_wide(total, datums_of(totals.values) + at);
  }
  store_totals<kFormat>(dest, rows, totals);
}

// Calls `action` with DEST's format as a compile-time constant, in its argument's `value`.
template <typename Action>
HWY_INLINE void with_dest_format(MatrixMode mode, Action action) {
  if (mode.dest_32b) return action(std::integral_constant<DestFormat, kDestFp32>());
  if (mode.a == SrcStyle::fp16) return action(std::integral_constant<DestFormat, kDestFp16>());
  action(std::integral_constant<DestFormat, kDestBf16>());
}

HWY_INLINE void store_integer(Wide total, DestBlock& dest, unsigned at) {
  const Wide magnitude = hn::Abs(total);
  store_dest<kDestFp32>(high_half<kDestFp32>(total, magnitude), magnitude, dest, at);
}

HWY_INLINE void accumulate_integer(Wide addend, DestBlock& dest, unsigned at) {
  const Wide high = load_wide(datums_of(dest.high) + at);
  const Wide magnitude =
      hn::Or3(hn::ShiftLeft<kDestFractionBits>(high & wide(0xff)),
              hn::ShiftLeft<8>(high & wide(0x7f00)), load_wide(datums_of(dest.low) + at));
  const Wide value = hn::IfThenElse(high > wide(0x7fff), hn::Neg(magnitude), magnitude);
  // Saturate before adding, so that nothing overflows.
  const Wide highest = wide(INT32_MAX) - hn::Max(addend, wide(0));
  const Wide lowest = wide(-INT32_MAX) - hn::Min(addend, wide(0));
  store_integer(hn::Min(hn::Max(value, lowest), highest) + addend, dest, at);
}

}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
