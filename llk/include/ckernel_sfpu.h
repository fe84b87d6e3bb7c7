// Element-wise functions of floats for _llk_math_eltwise_unary_sfpu_params_. An iteration is one
// vector of 32 values, so a face takes eight. None approximates.
#pragma once

#include <cstdint>

#include "llk_math_eltwise_unary_sfpu.h"

namespace ckernel::sfpu {

inline constexpr int kVectorsOfFace = 8;
inline constexpr std::uint32_t kValue = p_sfpu::LREG0;

// How SFPLOAD and SFPSTORE name what DEST holds.
inline std::uint32_t dest_format() {
  enum : std::uint32_t { kFloat16 = 1, kFloat16_b, kFloat32 };
  LLK_ASSERT(is_float_format(math::source_formats[SrcA]), "these functions take floats");
  if (math::wide_dest) return kFloat32;
  return IS_A_FORMAT(math::source_formats[SrcA]) ? kFloat16 : kFloat16_b;
}

// Replaces each vector by what `compute` makes of it in register kValue.
TT_ALWAYS_INLINE void transform(int vectors, auto compute) {
  // Two addresses in a row are the even and the odd columns of the same four rows.
  constexpr std::uint32_t kRowsOfVector = 2, kStay = math::mode_operand(math::kVectorStay);
  const std::uint32_t format = dest_format();
  for (int vector = 0; vector < vectors; ++vector) {
    TT_SFPLOAD(kValue, format, kStay, 0);
    compute();
    TT_SFPSTORE(kValue, format, kStay, 0);
    TTI_INCRWC(0, kRowsOfVector, 0, 0);
  }
}

TT_ALWAYS_INLINE void multiply_value_by(std::uint32_t factor_register) {
  TTI_SFPMUL(kValue, factor_register, p_sfpu::LCONST_0, kValue, 0);
  TTI_SFPNOP;  // The result takes two cycles, and Wormhole does not wait for it.
}

template <bool approximate, int iterations = kVectorsOfFace>
inline void _calculate_abs_(int vectors = iterations) {
  constexpr std::uint32_t kAsFloat = 1;
  transform(vectors, [] { TTI_SFPABS(0, kValue, kValue, kAsFloat); });
}

template <bool approximate, int iterations = kVectorsOfFace>
inline void _calculate_negative_() {
  constexpr std::uint32_t kNegate = 1;
  transform(iterations, [] { TTI_SFPMOV(0, kValue, kValue, kNegate); });
}

template <bool approximate, int iterations = kVectorsOfFace>
inline void _calculate_square_() {
  transform(iterations, [] { multiply_value_by(kValue); });
}

// Leaky ReLU: multiplies negative values by the float whose bits are `slope`.
template <bool approximate>
inline void _calculate_lrelu_(int iterations, std::uint32_t slope) {
  constexpr std::uint32_t kSlope = p_sfpu::LREG1;
  constexpr std::uint32_t kLowHalfAlone = 2, kHighHalf = 8, kIfNegative = 0;
  const auto enable_all_lanes = [] {
    constexpr std::uint32_t kPredicatedAndTrue = 0b11, kSetBoth = 0b1010;
    TTI_SFPENCC(kPredicatedAndTrue, 0, 0, kSetBoth);
  };
  enable_all_lanes();
  TT_SFPLOADI(kSlope, kLowHalfAlone, LOWER_HALFWORD(slope));
  TT_SFPLOADI(kSlope, kHighHalf, UPPER_HALFWORD(slope));
  transform(iterations, [enable_all_lanes] {
    TTI_SFPSETCC(0, kValue, 0, kIfNegative);
    multiply_value_by(kSlope);
    enable_all_lanes();
  });
}

}  // namespace ckernel::sfpu
