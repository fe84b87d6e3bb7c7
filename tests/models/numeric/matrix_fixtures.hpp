// Datums built from ordinary numbers, without the help of the code under test.
#pragma once

#include <bit>
#include <catch2/catch.hpp>
#include <cstdint>
#include <cstdlib>

#include "models/numeric/matrix_arithmetic.hpp"
#include "tests/models/numeric/simd_targets.hpp"

namespace tensim::test {

inline constexpr uint32_t kTopBit = 1U << 31;

inline constexpr MatrixMode kBf16{};
inline constexpr MatrixMode kBf16Wide{.dest_32b = true};
inline constexpr MatrixMode kTf32Wide{SrcStyle::tf32, SrcStyle::tf32, true};
inline constexpr MatrixMode kFp16{SrcStyle::fp16, SrcStyle::fp16};
inline constexpr MatrixMode kFp16Wide{SrcStyle::fp16, SrcStyle::fp16, true};
inline constexpr MatrixMode kInt8{SrcStyle::int8, SrcStyle::int8, true};

// These all put their fields where a float has them, as Src does.
inline uint32_t f32(float value) { return std::bit_cast<uint32_t>(value); }
inline uint32_t f16(float value) { return f32(value) - ((127U - 15U) << 23); }  // Not for zero.
inline uint32_t i32(int value) { return (value < 0 ? kTopBit : 0) | std::abs(value); }
inline uint32_t i8(int value) {
  return (value < 0 ? kTopBit : 0) | 16U << 23 | std::abs(value) << 13;
}

inline bool has_fp16_dest(MatrixMode mode) { return mode.a == SrcStyle::fp16 && !mode.dest_32b; }

inline void set_dest(DestBlock& dest, unsigned row, unsigned column, MatrixMode mode,
                     uint32_t bits) {
  const uint32_t fields = has_fp16_dest(mode) ? (bits >> 8 & 0x7fe0) | (bits >> 23 & 0x1f)
                                              : (bits >> 8 & 0x7f00) | (bits >> 23 & 0xff);
  dest.high[row][column] = static_cast<uint16_t>((bits & kTopBit) >> 16 | fields);
  if (mode.dest_32b) dest.low[row][column] = static_cast<uint16_t>(bits);
}

inline uint32_t get_dest(const DestBlock& dest, unsigned row, unsigned column, MatrixMode mode) {
  const uint32_t high = dest.high[row][column];
  const uint32_t fields = has_fp16_dest(mode) ? (high & 0x7fe0) << 8 | (high & 0x1f) << 23
                                              : (high & 0x7f00) << 8 | (high & 0xff) << 23;
  return (high << 16 & kTopBit) | fields | (mode.dest_32b ? dest.low[row][column] : 0);
}

// As the matrix unit does. Operands that can be decoded must give the same result either way.
inline void decode_and_multiply(const SrcBlock& a_top, const SrcBlock& a_bottom, const SrcBlock& b,
                                unsigned rows, MatrixMode mode, DestBlock& dest) {
  DestBlock by_decoding = dest;
  multiply_accumulate(a_top, a_bottom, b, rows, mode, dest);
  OperandA top;
  OperandA bottom;
  OperandB left;
  if (decode_a(a_top, mode.a, top) && decode_a(a_bottom, mode.a, bottom) &&
      decode_b(b, mode.b, mode.flush_b, left)) {
    multiply_accumulate_decoded(top, bottom, left, rows, mode, by_decoding);
    REQUIRE(by_decoding.high == dest.high);
    REQUIRE(by_decoding.low == dest.low);
  }
}

}  // namespace tensim::test
