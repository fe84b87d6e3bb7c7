// Where the matrix unit finds the fields of Src and DEST datums, and which bits a phase multiplies.
#pragma once

#include <array>
#include <cstdint>

#include "models/numeric/matrix_types.hpp"

namespace tensim::numeric {

inline constexpr int kSrcFractionBits = 10;   // Products and their sums have as many.
inline constexpr int kDestFractionBits = 23;  // The accumulator has as many.
inline constexpr int kFractionGap = kDestFractionBits - kSrcFractionBits;
inline constexpr int kSrcImplicitOne = 1 << kSrcFractionBits;
inline constexpr int kDestImplicitOne = 1 << kDestFractionBits;
inline constexpr int kWideBias = 127;
inline constexpr int kFp16Bias = 15;

constexpr int low_bits(int count) { return (1 << count) - 1; }

// A datum of either register file, taken apart. The exponent is biased.
struct Fields {
  bool negative = false;
  int exponent = 0;
  int fraction = 0;
};

// ---- Src ----

constexpr int exponent_mask(SrcStyle style) { return style == SrcStyle::fp16 ? 0x1f : 0xff; }
constexpr int fraction_mask(SrcStyle style) { return style == SrcStyle::bf16 ? 0x3f8 : 0x3ff; }

constexpr Fields src_fields(uint32_t datum, SrcStyle style) {
  return {.negative = (datum >> 31) != 0,
          .exponent = static_cast<int>(datum >> kDestFractionBits) & exponent_mask(style),
          .fraction = static_cast<int>(datum >> kFractionGap) & fraction_mask(style)};
}

// ---- Fidelity phases ----

// The multipliers are five bits by seven, so each sees a slice of a significand or magnitude.
struct Slice {
  int lowest_bit;
  int width;
  int padding;  // Zeros appended on the right.

  constexpr int of(int value) const { return ((value >> lowest_bit) & low_bits(width)) << padding; }
};
using SlicePair = std::array<Slice, 2>;  // Upper, then lower.

constexpr SlicePair slices_of_a(SrcStyle style) {
  return style == SrcStyle::int8 ? SlicePair{{{5, 3, 5}, {0, 5, 0}}}
                                 : SlicePair{{{6, 5, 0}, {1, 5, 0}}};
}
constexpr SlicePair slices_of_b(SrcStyle style) {
  return style == SrcStyle::int8 ? SlicePair{{{4, 6, 4}, {0, 4, 0}}}
                                 : SlicePair{{{4, 7, 0}, {0, 4, 3}}};
}

// Bit 0 of the phase picks SrcA's slice, and bit 1 SrcB's.
constexpr unsigned half_of_a(MatrixMode mode) { return mode.phase & 1U; }
constexpr unsigned half_of_b(MatrixMode mode) { return (mode.phase >> 1U) & 1U; }
constexpr Slice slice_of_a(MatrixMode mode) { return slices_of_a(mode.a)[half_of_a(mode)]; }
constexpr Slice slice_of_b(MatrixMode mode) { return slices_of_b(mode.b)[half_of_b(mode)]; }

// How many binary places a phase's floating-point product lies below that of phase 0.
constexpr int phase_places(MatrixMode mode) {
  return static_cast<int>(5 * half_of_a(mode) + 7 * half_of_b(mode));
}

constexpr int src_bias(MatrixMode mode) { return mode.a == SrcStyle::fp16 ? kFp16Bias : kWideBias; }

// Added to the sum of two Src exponents, this gives their product's exponent in DEST's bias.
constexpr int product_rebias(MatrixMode mode) {
  const int dest_bias = mode.dest_32b ? kWideBias : src_bias(mode);
  return dest_bias - 2 * src_bias(mode) - phase_places(mode);
}

// ---- DEST ----

// The high half holds the sign, the top of the fraction, then the exponent. A 32-bit format keeps
// the rest of the fraction in the low half.
struct DestFormat {
  int exponent_bits;
  int fraction_bits;
  // An overflow gives the highest exponent and this fraction: FP16 has no infinity.
  int overflow_fraction;

  constexpr bool is_32b() const { return fraction_bits == kDestFractionBits; }
  constexpr int highest_exponent() const { return low_bits(exponent_bits); }
  constexpr int overflow_exponent() const {
    return highest_exponent() + (overflow_fraction != 0 ? 1 : 0);
  }
  // How far up the high half's share of the fraction sits among kDestFractionBits.
  constexpr int high_fraction_shift() const { return kDestFractionBits - (15 - exponent_bits); }
};
inline constexpr DestFormat kDestBf16{8, 7, 0};
inline constexpr DestFormat kDestFp16{5, 10, 0x3ff << kFractionGap};
// Also the layout of INT32, whose magnitude is the exponent followed by the fraction.
inline constexpr DestFormat kDestFp32{8, 23, 0};

constexpr DestFormat dest_format(MatrixMode mode) {
  if (mode.dest_32b) return kDestFp32;
  return mode.a == SrcStyle::fp16 ? kDestFp16 : kDestBf16;
}

// The fraction comes back with kDestFractionBits, whatever the format.
constexpr Fields read_dest(const DestBlock& dest, unsigned row, unsigned column,
                           DestFormat format) {
  const int high = dest.high[row][column];
  const int low = format.is_32b() ? dest.low[row][column] : 0;
  return {
      .negative = (high >> 15) != 0,
      .exponent = high & format.highest_exponent(),
      .fraction = (high & 0x7fff) >> format.exponent_bits << format.high_fraction_shift() | low};
}

// Drops the bits of the exponent and fraction that the format has no room for.
constexpr void write_dest(DestBlock& dest, unsigned row, unsigned column, DestFormat format,
                          Fields value) {
  const int fraction = value.fraction >> format.high_fraction_shift() << format.exponent_bits;
  dest.high[row][column] = static_cast<uint16_t>((value.negative ? 0x8000 : 0) | fraction |
                                                 (value.exponent & format.highest_exponent()));
  if (format.is_32b()) dest.low[row][column] = static_cast<uint16_t>(value.fraction);
}

// See MatrixMode::misreads_minus_one.
inline constexpr int kMisreadMinusOne = -(1 << 27);

}  // namespace tensim::numeric
