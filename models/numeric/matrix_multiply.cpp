// MVMUL and GAPOOL on Highway. Products and their sums fit 16-bit lanes, one to a column of SrcA;
// only the addition to DEST needs 32.
#include <array>
#include <cstdint>

#include "models/numeric/matrix_arithmetic.hpp"
#include "models/numeric/matrix_formats.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numeric/matrix_multiply.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "models/numeric/matrix_accumulator-inl.hpp"
#include "models/numeric/matrix_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tensim::numeric::HWY_NAMESPACE {
namespace {

using NarrowTag = hn::CappedTag<int16_t, kColumns>;
using Narrow = hn::Vec<NarrowTag>;
constexpr NarrowTag kNarrow;
constexpr unsigned kNarrowLanes = hn::MaxLanes(kNarrow);

HWY_INLINE Narrow narrow(int value) { return hn::Set(kNarrow, static_cast<int16_t>(value)); }

// ---- Decoding ----

// Added to the exponent of every float but zero. A product with a zero factor then lies so far
// below every other that alignment removes it, with no test.
constexpr int kNonzeroOffset = 512;

// Float slices are stored shifted left by this much, and SrcB's, unless zero, with bit 0 set. The
// upper 16 bits of their product are then four times the true one, less one if that is negative.
// Rounding this with ties upwards, as SIMD units do, rounds the product with ties away from zero.
constexpr int kShiftA = 10;
constexpr int kShiftB = 8;
constexpr int kProductGuardBits = kShiftA + kShiftB - 16;

// Integer slices are stored without their padding, so that a dot product fits 16 bits.
template <bool kIsB>
HWY_INLINE Wide stored_slice(Wide magnitude, Slice slice, bool integer) {
  const Wide bits =
      hn::And(hn::ShiftRightSame(magnitude, slice.lowest_bit), wide(low_bits(slice.width)));
  if (integer) return bits;
  const Wide scaled = hn::ShiftLeftSame(bits, slice.padding + (kIsB ? kShiftB : kShiftA));
  return kIsB ? hn::Add(scaled, hn::Min(scaled, wide(1))) : scaled;
}

template <bool kIsB, bool kInteger>
HWY_INLINE void decode_as(const SrcBlock& rows, SrcStyle style, bool flush, OperandPlanes& out) {
  constexpr SrcStyle kKind = kInteger ? SrcStyle::int8 : SrcStyle::tf32;
  constexpr SlicePair kSlices = kIsB ? slices_of_b(kKind) : slices_of_a(kKind);
  const SrcReader reader(style, flush || !kInteger);
  for (unsigned row = 0; row < kBlockRows; ++row) {
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      const SrcLanes src = reader.load(&rows[row][column]);
      store_wide(hn::IfThenElseZero(hn::Gt(src.exponent, wide(0)),
                                    hn::Add(src.exponent, wide(kNonzeroOffset))),
                 &out.exponents[row][column]);
      HWY_UNROLL(2)
      for (unsigned half = 0; half < kSlices.size(); ++half) {
        const Wide slice = stored_slice<kIsB>(src.magnitude, kSlices[half], kInteger);
        store_wide(with_sign(src.sign, slice), &out.slices[half][row][column]);
      }
    }
  }
}

template <bool kIsB>
HWY_INLINE void decode(const SrcBlock& rows, SrcStyle style, bool flush, OperandPlanes& out) {
  if (style == SrcStyle::int8) return decode_as<kIsB, true>(rows, style, flush, out);
  decode_as<kIsB, false>(rows, style, flush, out);
}

void decode_a(const SrcBlock& rows, SrcStyle style, OperandA& out) {
  decode<false>(rows, style, true, out);
}

void decode_b(const SrcBlock& rows, SrcStyle style, bool flush, OperandB& out) {
  decode<true>(rows, style, flush, out);
}

// ---- Multiplying ----

// Half of a dot product: eight rows of SrcA, against the columns of SrcB from `first` on.
struct HalfProduct {
  const OperandA& a;
  const OperandB& b;
  unsigned first;
  MatrixMode mode;

  HWY_INLINE Narrow exponent(unsigned row, unsigned k, unsigned column) const {
    return hn::Add(hn::LoadU(kNarrow, &a.exponents[k][column]),
                   narrow(b.exponents[row][first + k]));
  }
  HWY_INLINE Narrow a_slice(unsigned k, unsigned column) const {
    return hn::LoadU(kNarrow, &a.slices[half_of_a(mode)][k][column]);
  }
  HWY_INLINE Narrow b_slice(unsigned row, unsigned k) const {
    return narrow(b.slices[half_of_b(mode)][row][first + k]);
  }
};
using HalfProducts = std::array<HalfProduct, 2>;

// 2^max(exponent - floor, 0), for results below 2^15.
HWY_INLINE Narrow power_of_two_above(Narrow exponent, Narrow floor) {
  const hn::RebindToUnsigned<NarrowTag> naturals;
  const Narrow power = hn::BitCast(
      kNarrow, hn::SaturatedSub(hn::BitCast(naturals, exponent), hn::BitCast(naturals, floor)));
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return hn::Shl(narrow(1), power);
#else
  // There is no shift by a 16-bit lane, so look up both bytes: the upper one at `power` ^ 8.
  alignas(16) static constexpr std::array<uint8_t, 16> kBytePowers = {1, 2, 4, 8, 16, 32, 64, 128};
  const auto table = hn::LoadDup128(hn::Repartition<uint8_t, NarrowTag>(), kBytePowers.data());
  return hn::TableLookupBytes(table, hn::Xor(hn::Mul(power, narrow(0x0101)), narrow(0x0800)));
#endif
}

// The first adder. A rounding multiplication by 2^(15 - n) stands in for a shift right by n.
HWY_INLINE void sum_floats(const HalfProduct& half, unsigned rows, Sums<int16_t>& out) {
  const Narrow rebias = narrow(product_rebias(half.mode) - 2 * kNonzeroOffset);
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned column = 0; column < kColumns; column += kNarrowLanes) {
      Narrow largest = narrow(2 * kNonzeroOffset);
      HWY_UNROLL(8)
      for (unsigned k = 0; k < kBlockRows; ++k)
        largest = hn::Max(largest, half.exponent(row, k, column));

      const Narrow floor = hn::Sub(largest, narrow(15 - kProductGuardBits));
      Narrow sum = narrow(0);
      HWY_UNROLL(8)
      for (unsigned k = 0; k < kBlockRows; ++k) {
        const Narrow product = hn::MulHigh(half.a_slice(k, column), half.b_slice(row, k));
        const Narrow scale = power_of_two_above(half.exponent(row, k, column), floor);
        sum = hn::Add(sum, hn::MulFixedPoint15(product, scale));
      }

      const Narrow exponent = hn::Add(largest, rebias);
      const auto survives = hn::Gt(exponent, narrow(0));
      hn::StoreU(hn::IfThenElseZero(survives, exponent), kNarrow, &out.exponents[row][column]);
      hn::StoreU(hn::IfThenElseZero(survives, sum), kNarrow, &out.values[row][column]);
    }
  }
}

void multiply_floats(const HalfProducts& halves, unsigned rows, MatrixMode mode, DestBlock& dest) {
  std::array<Sums<int16_t>, 2> sums;
  for (unsigned half = 0; half < sums.size(); ++half) sum_floats(halves[half], rows, sums[half]);
  with_dest_format(mode, [&](auto format) {
    accumulate_floats<format.value>(dest, rows, mode, sums[0], sums[1]);
  });
}

void multiply_integers(const HalfProducts& halves, unsigned rows, MatrixMode mode,
                       DestBlock& dest) {
  const int padding = slice_of_a(mode).padding + slice_of_b(mode).padding;
  for (unsigned row = 0; row < rows; ++row) {
    alignas(32) std::array<int16_t, kColumns> sums;
    for (unsigned column = 0; column < kColumns; column += kNarrowLanes) {
      Narrow sum = narrow(0);
      for (const HalfProduct& half : halves) {
        for (unsigned k = 0; k < kBlockRows; ++k) {
          sum = hn::Add(sum, hn::Mul(half.a_slice(k, column), half.b_slice(row, k)));
        }
      }
      hn::StoreU(sum, kNarrow, &sums[column]);
    }
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      accumulate_integer(dest, row, column, hn::ShiftLeftSame(load_wide(&sums[column]), padding));
    }
  }
}

void multiply(const OperandA& a_top, const OperandA& a_bottom, const OperandB& b, unsigned rows,
              MatrixMode mode, DestBlock& dest) {
  const HalfProducts halves = {{{a_top, b, 0, mode}, {a_bottom, b, kBlockRows, mode}}};
  if (mode.a == SrcStyle::int8) return multiply_integers(halves, rows, mode, dest);
  multiply_floats(halves, rows, mode, dest);
}

}  // namespace
}  // namespace tensim::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensim {
namespace numeric {
HWY_EXPORT(decode_a);
HWY_EXPORT(decode_b);
HWY_EXPORT(multiply);
}  // namespace numeric

void decode_operand(const SrcBlock& rows, SrcStyle style, OperandA& out) {
  using namespace numeric;
  HWY_DYNAMIC_DISPATCH(decode_a)(rows, style, out);
}

void decode_operand(const SrcBlock& rows, SrcStyle style, bool flush, OperandB& out) {
  using namespace numeric;
  HWY_DYNAMIC_DISPATCH(decode_b)(rows, style, flush, out);
}

void multiply_accumulate(const OperandA& a_top, const OperandA& a_bottom, const OperandB& b,
                         unsigned rows, MatrixMode mode, DestBlock& dest) {
  using namespace numeric;
  HWY_DYNAMIC_DISPATCH(multiply)(a_top, a_bottom, b, rows, mode, dest);
}

}  // namespace tensim
#endif
