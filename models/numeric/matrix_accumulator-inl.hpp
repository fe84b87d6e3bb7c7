// The second adder, which adds sums to DEST, a vector of columns at a time. Compiled once for each
// Highway target.
#if defined(TENSIM_MATRIX_ACCUMULATOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSIM_MATRIX_ACCUMULATOR_INL
#undef TENSIM_MATRIX_ACCUMULATOR_INL
#else
#define TENSIM_MATRIX_ACCUMULATOR_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <type_traits>

#include "models/numeric/matrix_formats.hpp"
#include "models/numeric/matrix_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tensim::numeric::HWY_NAMESPACE {

// What a first adder hands over: signed fixed-point numbers with kSrcFractionBits, and their
// exponents in DEST's bias.
template <typename Lane>
struct alignas(32) Sums {
  Grid<Lane> exponents;
  Grid<Lane> values;
};

struct DestLanes {
  Wide sign;
  Wide exponent;
  Wide fraction;  // Has kDestFractionBits.
};

template <DestFormat kFormat>
HWY_INLINE DestLanes load_dest(const DestBlock& dest, unsigned row, unsigned column) {
  const Wide high = load_wide(&dest.high[row][column]);
  constexpr int kDistance = kFormat.high_fraction_shift() - kFormat.exponent_bits;
  Wide fraction =
      hn::ShiftLeft<kDistance>(hn::And(high, wide(0x7fff - kFormat.highest_exponent())));
  if constexpr (kFormat.is_32b()) fraction = hn::Or(fraction, load_wide(&dest.low[row][column]));
  return {hn::VecFromMask(kWide, hn::Gt(high, wide(0x7fff))),
          hn::And(high, wide(kFormat.highest_exponent())), fraction};
}

// `bits` is the exponent above kDestFractionBits of fraction, as in a float.
template <DestFormat kFormat>
HWY_INLINE void store_dest(Wide sign, Wide bits, DestBlock& dest, unsigned row, unsigned column) {
  constexpr int kDistance = kFormat.high_fraction_shift() - kFormat.exponent_bits;
  const Wide fraction =
      hn::And(hn::ShiftRight<kDistance>(bits), wide(0x7fff - kFormat.highest_exponent()));
  store_wide(
      hn::Or3(hn::And(sign, wide(0x8000)), fraction, hn::ShiftRight<kDestFractionBits>(bits)),
      &dest.high[row][column]);
  if constexpr (kFormat.is_32b()) store_wide(hn::And(bits, wide(0xffff)), &dest.low[row][column]);
}

// The host's conversion to float normalises. This returns the bits of the float that is twice
// `magnitude`, rounded to the format's precision with ties away from zero. Bits beyond that
// precision are left as they fall.
template <DestFormat kFormat>
HWY_INLINE Wide doubled_as_float(Wide magnitude) {
  Wide doubled = hn::Add(magnitude, magnitude);
  if constexpr (kFormat.is_32b()) {
    // The conversion rounds ties to even. Where it has to round at all, an odd input has no tie.
    const auto inexact = hn::Gt(magnitude, wide(2 * kDestImplicitOne - 1));
    doubled = hn::Sub(doubled, hn::VecFromMask(kWide, inexact));
  }
  const Wide bits = hn::BitCast(kWide, hn::ConvertTo(hn::RebindToFloat<WideTag>(), doubled));
  return hn::Add(bits, wide((kDestImplicitOne >> kFormat.fraction_bits) / 2));
}

template <DestFormat kFormat>
HWY_INLINE void store_normalised(Wide total, Wide exponent, DestBlock& dest, unsigned row,
                                 unsigned column) {
  const Wide magnitude = hn::Abs(total);
  const Wide as_float = doubled_as_float<kFormat>(magnitude);
  const Wide rescale = hn::Sub(exponent, wide(kWideBias + kDestFractionBits + 1));
  const Wide result_exponent = hn::Add(hn::ShiftRight<kDestFractionBits>(as_float), rescale);
  const Wide in_range = hn::Add(as_float, hn::ShiftLeft<kDestFractionBits>(rescale));
  const Wide bits = hn::IfThenElse(
      hn::Lt(result_exponent, wide(kFormat.overflow_exponent())), in_range,
      wide(kFormat.highest_exponent() << kDestFractionBits | kFormat.overflow_fraction));
  const auto nonzero = hn::Gt(hn::Min(hn::Min(result_exponent, exponent), magnitude), wide(0));
  store_dest<kFormat>(hn::IfThenElseZero(nonzero, hn::BroadcastSignBit(total)),
                      hn::IfThenElseZero(nonzero, bits), dest, row, column);
}

// Brings a value with kDestFractionBits to the common exponent, and to the adder's precision.
template <DestFormat kFormat>
HWY_INLINE Wide aligned(Wide value, Wide places) {
  const Wide shifted = shift_ties_up(value, places);
  if constexpr (kFormat.is_32b()) return shifted;
  return hn::And(hn::Add(shifted, wide(1 << (kFractionGap - 1))), wide(~low_bits(kFractionGap)));
}

template <DestFormat kFormat, typename Lane>
HWY_INLINE Wide aligned_sum(const Sums<Lane>& sums, Wide exponent, unsigned row, unsigned column) {
  return aligned<kFormat>(hn::ShiftLeft<kFractionGap>(load_wide(&sums.values[row][column])),
                          hn::Sub(exponent, load_wide(&sums.exponents[row][column])));
}

// Overwrites DEST. The values lack the lowest `kMissingBits` of kDestFractionBits.
template <DestFormat kFormat, int kMissingBits>
HWY_NOINLINE void store_totals(DestBlock& dest, unsigned rows, const Sums<int32_t>& totals) {
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      store_normalised<kFormat>(hn::ShiftLeft<kMissingBits>(load_wide(&totals.values[row][column])),
                                load_wide(&totals.exponents[row][column]), dest, row, column);
    }
  }
}

// Adding and normalising are separate loops: together they form a chain of dependent instructions
// too long for a CPU to overlap with the next.
template <DestFormat kFormat, typename... Lanes>
HWY_NOINLINE void accumulate_floats(DestBlock& dest, unsigned rows, MatrixMode mode,
                                    const Sums<Lanes>&... sums) {
  Sums<int32_t> totals;
  const Wide minus_one = wide(mode.misreads_minus_one ? kMisreadMinusOne : -1);
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      const DestLanes old = load_dest<kFormat>(dest, row, column);
      Wide exponent = old.exponent;
      ((exponent = hn::Max(exponent, load_wide(&sums.exponents[row][column]))), ...);

      const Wide significand = hn::IfThenElseZero(hn::Gt(old.exponent, wide(0)),
                                                  hn::Or(old.fraction, wide(kDestImplicitOne)));
      Wide total =
          with_sign(old.sign, aligned<kFormat>(significand, hn::Sub(exponent, old.exponent)));
      ((total = hn::Add(total, aligned_sum<kFormat>(sums, exponent, row, column))), ...);
      if constexpr (kFormat.is_32b())
        total = hn::IfThenElse(hn::Eq(total, wide(-1)), minus_one, total);
      store_wide(exponent, &totals.exponents[row][column]);
      store_wide(total, &totals.values[row][column]);
    }
  }
  store_totals<kFormat, 0>(dest, rows, totals);
}

// Calls `action` with DEST's format as a compile-time constant, in its argument's `value`.
template <typename Action>
HWY_INLINE void with_dest_format(MatrixMode mode, Action action) {
  if (mode.dest_32b) return action(std::integral_constant<DestFormat, kDestFp32>());
  if (mode.a == SrcStyle::fp16) return action(std::integral_constant<DestFormat, kDestFp16>());
  action(std::integral_constant<DestFormat, kDestBf16>());
}

HWY_INLINE void accumulate_integer(DestBlock& dest, unsigned row, unsigned column, Wide addend) {
  const DestLanes old = load_dest<kDestFp32>(dest, row, column);
  const Wide value =
      with_sign(old.sign, hn::Or(hn::ShiftLeft<kDestFractionBits>(old.exponent), old.fraction));
  // Saturate before adding, so that nothing overflows.
  const Wide highest = hn::Sub(wide(INT32_MAX), hn::Max(addend, wide(0)));
  const Wide lowest = hn::Sub(wide(-INT32_MAX), hn::Min(addend, wide(0)));
  const Wide total = hn::Add(hn::Min(hn::Max(value, lowest), highest), addend);
  store_dest<kDestFp32>(hn::BroadcastSignBit(total), hn::Abs(total), dest, row, column);
}

}  // namespace tensim::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
