// MVMUL and GAPOOL on Highway.
#include <algorithm>
#include <array>
#include <cstdint>

#include "models/numeric/highway_targets.hpp"
#include "models/numeric/matrix_arithmetic.hpp"
#include "models/numeric/matrix_reference.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/numeric/matrix_multiply.cpp"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include "models/numeric/matrix_accumulator-inl.hpp"

#if TENSIM_TARGET_HAS_TWINS
HWY_BEFORE_NAMESPACE();
namespace tensim::HWY_NAMESPACE {
namespace {

// Each half of a dot product has a first adder of its own.
using HalfSums = std::array<Sums, 2>;

HWY_INLINE void add_to_dest(const HalfSums& sums, unsigned rows, MatrixMode mode, DestBlock& dest) {
  with_dest_format(mode, [&](auto format) {
    accumulate_floats<format.value>(dest, rows, mode, sums[0], sums[1]);
  });
}

// ---- Decoded operands ----
// The first adder rounds each product to the last place of the largest. The host's fused
// multiply-add does just that, if its accumulator starts as a number so large that this is its own
// last place. So slices are decoded to floats, and exponents to bytes, for finding the largest.

constexpr hn::Repartition<int8_t, WideTag> kBytes;
using Bytes = hn::Vec<decltype(kBytes)>;

// An exponent is kept as its distance from a centre. Two add up within a byte, and any product of
// numbers lies above any product with a zero.
constexpr int kReach = 42;
constexpr int kExponentOfZero = INT8_MIN;
constexpr int centre_of(SrcStyle style) {
  return style == SrcStyle::fp16 ? kFp16Bias : kWideBias - 10;
}

// The host rounds ties to even. Growing every product by this factor sends them away from zero,
// and is too little to move anything else.
constexpr float kTieBreaker = 1 + 0x1p-14F;

// Splits datums into signed slices, scaled by their exponents unless they are integers.
template <bool kInteger>
class Decoder {
 public:
  HWY_INLINE Decoder(SrcStyle style, bool flush, float factor)
      : reader_(style, flush || !kInteger),
        centre_(wide(centre_of(style))),
        factor_(as_bits(hn::Set(kFloats, kInteger ? 1 : factor))),
        farthest_(wide(0)) {}

  struct Lanes {
    Wide exponent;
    Floats upper;
    Floats lower;
  };

  HWY_INLINE Lanes load(const uint32_t* from, const SlicePair& slices) {
    const SrcLanes src = reader_.load(from);
    const WideMask is_zero = src.exponent == wide(0);
    const Wide distance = kInteger ? wide(0) : hn::IfThenZeroElse(is_zero, src.exponent - centre_);
    farthest_ = hn::Max(farthest_, hn::Abs(distance));
    const Floats scale = as_floats(
        hn::OrAnd(factor_ + hn::ShiftLeft<kDestFractionBits>(distance), src.sign, wide(INT32_MIN)));
    return {hn::IfThenElse(is_zero, wide(kExponentOfZero), distance),
            hn::ConvertTo(kFloats, slice_of(src.magnitude, slices[0])) * scale,
            hn::ConvertTo(kFloats, slice_of(src.magnitude, slices[1])) * scale};
  }

  HWY_INLINE bool all_within_reach() const {
    return hn::AllTrue(kWide, farthest_ < wide(kReach + 1));
  }

 private:
  SrcReader reader_;
  Wide centre_;
  Wide factor_;
  Wide farthest_;
};

constexpr SrcStyle kind_of(bool integer) { return integer ? SrcStyle::int8 : SrcStyle::tf32; }

template <bool kInteger>
bool decode_a_as(const SrcBlock& rows, SrcStyle style, OperandA& out) {
  Decoder<kInteger> decoder(style, true, 1);
  for (unsigned at = 0; at < kBlockRows * kColumns; at += kWideLanes) {
    const auto lanes = decoder.load(datums_of(rows) + at, slices_of_a(kind_of(kInteger)));
    store_wide(as_bits(lanes.upper) | shift_down<16>(as_bits(lanes.lower)),
               datums_of(out.slices) + at);
    store_wide(lanes.exponent, datums_of(out.exponents) + at);
  }
  return decoder.all_within_reach();
}

template <bool kInteger>
bool decode_b_as(const SrcBlock& rows, SrcStyle style, bool flush, OperandB& out) {
  Decoder<kInteger> decoder(style, flush, kTieBreaker);
  for (unsigned column = 0; column < kColumns; column += kWideLanes) {
    Wide exponents = wide(0);
    for (unsigned row = 0; row < kBlockRows; ++row) {
      const auto lanes = decoder.load(&rows[row][column], slices_of_b(kind_of(kInteger)));
      hn::StoreU(lanes.upper, kFloats, &out.slices[0][row][column]);
      hn::StoreU(lanes.lower, kFloats, &out.slices[1][row][column]);
      exponents = shift_down<8>(exponents) | hn::ShiftLeft<24>(lanes.exponent);
      if (row % 4 == 3) store_wide(exponents, &out.exponents[row / 4][column]);
    }
  }
  return decoder.all_within_reach();
}

bool decode_a(const SrcBlock& rows, SrcStyle style, OperandA& out) {
  return (style == SrcStyle::int8 ? decode_a_as<true> : decode_a_as<false>)(rows, style, out);
}

bool decode_b(const SrcBlock& rows, SrcStyle style, bool flush, OperandB& out) {
  return (style == SrcStyle::int8 ? decode_b_as<true> : decode_b_as<false>)(rows, style, flush,
                                                                            out);
}

// For each byte of a lane, `sources` names the byte of that lane to take, or has 0x80 for a zero.
HWY_INLINE Wide byte_choice(uint32_t sources) {
  alignas(16) static constexpr std::array<int32_t, 4> kLaneStarts = {0, 0x04040404, 0x08080808,
                                                                     0x0c0c0c0c};
  return hn::LoadDup128(kWide, kLaneStarts.data()) | wide(sources);
}

// Half of a dot product: eight rows of SrcA, against the columns of SrcB from `first` on.
struct HalfProduct {
  const OperandA& a;
  const OperandB& b;
  unsigned first;
  unsigned column;

  template <size_t kRows>
  HWY_INLINE void add_to(std::array<Floats, kRows>& sums, MatrixMode mode) const {
    const Wide choice = byte_choice(half_of_a(mode) == 0 ? 0x03028080 : 0x01008080);
    const float* b_slices = datums_of(b.slices[half_of_b(mode)]) + first;
    HWY_UNROLL(8)
    for (unsigned k = 0; k < kBlockRows; ++k) {
      const Floats slice =
          as_floats(hn::TableLookupBytesOr0(load_wide(&a.slices[k][column]), choice));
      HWY_UNROLL(8)
      for (unsigned row = 0; row < kRows; ++row) {
        sums[row] = hn::MulAdd(slice, hn::Set(kFloats, b_slices[row * kColumns + k]), sums[row]);
      }
    }
  }

  // The four bytes of a lane stand for four rows.
  template <size_t kRows>
  HWY_INLINE std::array<Bytes, kRows / 4> largest_exponents() const {
    const Bytes own_column =
        hn::BitCast(kBytes, hn::Iota(kWide, static_cast<int32_t>(column)) * wide(0x01010101));
    std::array<Bytes, kRows / 4> largest;
    HWY_UNROLL(8)
    for (unsigned k = 0; k < kBlockRows; ++k) {
      const Bytes of_a =
          hn::TableLookupBytes(hn::LoadDup128(kBytes, a.exponents[k].data()), own_column);
      for (unsigned group = 0; group < largest.size(); ++group) {
        const Bytes sum =
            hn::SaturatedAdd(of_a, hn::BitCast(kBytes, wide(b.exponents[group][first + k])));
        largest[group] = k == 0 ? sum : hn::Max(largest[group], sum);
      }
    }
    return largest;
  }
};

template <size_t kRows>
HWY_INLINE void sum_floats(const HalfProduct& half, MatrixMode mode, Sums& out) {
  const int to_dest_bias = 2 * centre_of(mode.a) + product_rebias(mode);
  const auto bytes = [](int value) { return static_cast<int8_t>(value); };
  const Bytes vanishes = hn::Set(kBytes, bytes(std::max(-2 * kReach - 1, -to_dest_bias)));
  const Bytes of_nothing = hn::Set(kBytes, bytes(std::max(product_rebias(mode), 0)));
  // One and a half times a power of two, so that a sum of either sign leaves the exponent alone.
  const Wide start = wide((kWideBias + kDestFractionBits - to_dest_bias) * kDestImplicitOne +
                          kDestImplicitOne / 2);

  const std::array<Bytes, kRows / 4> largest = half.largest_exponents<kRows>();
  std::array<Floats, kRows> sums;
  HWY_UNROLL(8)
  for (unsigned row = 0; row < kRows; ++row) {
    const Bytes group = largest[row / 4];
    const Bytes rebiased =
        hn::IfThenElse(group > vanishes, group + hn::Set(kBytes, bytes(to_dest_bias)), of_nothing);
    const Wide exponent =
        hn::TableLookupBytesOr0(hn::BitCast(kWide, rebiased), byte_choice(0x80808000 + row % 4));
    store_wide(exponent, &out.exponents[row][half.column]);
    sums[row] = as_floats(hn::ShiftLeft<kDestFractionBits>(exponent) + start);
  }
  half.add_to(sums, mode);
  HWY_UNROLL(8)
  for (unsigned row = 0; row < kRows; ++row) {
    store_wide(hn::ShiftLeft<kSumShift>(as_bits(sums[row])), &out.values[row][half.column]);
  }
}

template <size_t kRows>
HWY_NOINLINE void multiply_floats(const OperandA& a_top, const OperandA& a_bottom,
                                  const OperandB& b, unsigned rows, MatrixMode mode,
                                  DestBlock& dest) {
  HalfSums sums;
  for (unsigned column = 0; column < kColumns; column += kWideLanes) {
    sum_floats<kRows>({a_top, b, 0, column}, mode, sums[0]);
    sum_floats<kRows>({a_bottom, b, kBlockRows, column}, mode, sums[1]);
  }
  // Only in FP16 can a sum of decoded operands underflow.
  if (dest_format(mode).exponent_bits == kDestFp16.exponent_bits) {
    for (Sums& half : sums) {
      for (unsigned at = 0; at < kRows * kColumns; at += kWideLanes) {
        const WideMask survives = load_wide(datums_of(half.exponents) + at) > wide(0);
        int32_t* values = datums_of(half.values) + at;
        store_wide(hn::IfThenElseZero(survives, load_wide(values)), values);
      }
    }
  }
  add_to_dest(sums, rows, mode, dest);
}

// A float holds every sum exactly.
HWY_NOINLINE void multiply_integers(const OperandA& a_top, const OperandA& a_bottom,
                                    const OperandB& b, unsigned rows, MatrixMode mode,
                                    DestBlock& dest) {
  for (unsigned column = 0; column < kColumns; column += kWideLanes) {
    std::array<Floats, kBlockRows> sums;
    for (Floats& sum : sums) sum = hn::Zero(kFloats);
    HalfProduct{a_top, b, 0, column}.add_to(sums, mode);
    HalfProduct{a_bottom, b, kBlockRows, column}.add_to(sums, mode);
    for (unsigned row = 0; row < rows; ++row) {
      accumulate_integer(hn::ConvertTo(kWide, sums[row]), dest, row * kColumns + column);
    }
  }
}

void multiply_decoded(const OperandA& a_top, const OperandA& a_bottom, const OperandB& b,
                      unsigned rows, MatrixMode mode, DestBlock& dest) {
  if (mode.a == SrcStyle::int8) return multiply_integers(a_top, a_bottom, b, rows, mode, dest);
  if (rows <= 4) return multiply_floats<4>(a_top, a_bottom, b, rows, mode, dest);
  multiply_floats<kBlockRows>(a_top, a_bottom, b, rows, mode, dest);
}

// ---- Operands with any exponent ----

// One phase's signed slices. A zero has an exponent that puts its products below all others.
Sums factors_of(const SrcBlock& rows, SrcStyle style, Slice slice) {
  constexpr int kFarBelow = -1024;
  const SrcReader reader(style, true);
  Sums factors;
  for (unsigned at = 0; at < kBlockRows * kColumns; at += kWideLanes) {
    const SrcLanes src = reader.load(datums_of(rows) + at);
    store_wide(hn::IfThenElse(src.exponent == wide(0), wide(kFarBelow), src.exponent),
               datums_of(factors.exponents) + at);
    store_wide(with_sign(src.sign, slice_of(src.magnitude, slice)), datums_of(factors.values) + at);
  }
  return factors;
}

void sum_any_floats(const Sums& a, const Sums& b, unsigned first, unsigned rows, MatrixMode mode,
                    Sums& out) {
  for (unsigned row = 0; row < rows; ++row) {
    for (unsigned column = 0; column < kColumns; column += kWideLanes) {
      std::array<Wide, kBlockRows> exponents;
      Wide largest = wide(0);
      for (unsigned k = 0; k < kBlockRows; ++k) {
        exponents[k] = load_wide(&a.exponents[k][column]) + wide(b.exponents[row][first + k]);
        largest = hn::Max(largest, exponents[k]);
      }
      Wide sum = wide(0);
      for (unsigned k = 0; k < kBlockRows; ++k) {
        // Less one if it is negative, so that rounding ties upwards rounds them away from zero.
        const Wide doubled = load_wide(&a.values[k][column]) * wide(2 * b.values[row][first + k]);
        const Wide halves =
            scale_down(doubled + hn::BroadcastSignBit(doubled), largest - exponents[k]);
        sum = sum + hn::ShiftRight<1>(halves + wide(1));
      }
      const Wide exponent = largest + wide(product_rebias(mode));
      const WideMask survives = exponent > wide(0);
      store_wide(hn::IfThenElseZero(survives, exponent), &out.exponents[row][column]);
      store_wide(hn::IfThenElseZero(survives, hn::ShiftLeft<kSumShift>(sum)),
                 &out.values[row][column]);
    }
  }
}

void multiply(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcBlock& b, unsigned rows,
              MatrixMode mode, DestBlock& dest) {
  // Integers can always be decoded.
  if (mode.a == SrcStyle::int8)
    return reference::multiply_accumulate(a_top, a_bottom, b, rows, mode, dest);
  const Sums of_b = factors_of(b, mode.b, slice_of_b(mode));
  HalfSums sums;
  sum_any_floats(factors_of(a_top, mode.a, slice_of_a(mode)), of_b, 0, rows, mode, sums[0]);
  sum_any_floats(factors_of(a_bottom, mode.a, slice_of_a(mode)), of_b, kBlockRows, rows, mode,
                 sums[1]);
  add_to_dest(sums, rows, mode, dest);
}

}  // namespace
}  // namespace tensim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace tensim {

// The reference decodes nothing.
decltype(decode_a) decode_a =
    TENSIM_TWINS([](const SrcBlock&, SrcStyle, OperandA&) { return false; }, decode_a);
decltype(decode_b) decode_b =
    TENSIM_TWINS([](const SrcBlock&, SrcStyle, bool, OperandB&) { return false; }, decode_b);
decltype(multiply_accumulate_decoded) multiply_accumulate_decoded =
    TENSIM_TWINS(nullptr, multiply_decoded);
decltype(multiply_accumulate) multiply_accumulate = TENSIM_TWINS(
    [](const auto& a_top, const auto& a_bottom, const auto& b, auto rows, auto mode, auto& dest) {
      reference::multiply_accumulate(a_top, a_bottom, b, rows, mode, dest);
    },
    multiply);

}  // namespace tensim
#endif
