// Transposes the first face of the current DEST tile through a bank of SrcB, which math must own.
#pragma once

#include "../support/pipeline.h"

TT_ALWAYS_INLINE void transpose_first_face() {
  constexpr std::uint32_t kTransposed = FACE_R_DIM;  // TRNSPSRCB acts on the second face.
  TT_UNROLL
  for (std::uint32_t row = 0; row < FACE_R_DIM; row += math::kMoveRows) {
    TTI_MOVD2B(0, kTransposed + row, math::kStay, p_movd2b::MOV_4_ROWS, row);
  }
  TTI_TRNSPSRCB;
  TT_UNROLL
  for (std::uint32_t row = 0; row < FACE_R_DIM; row += math::kMoveRows) {
    TTI_MOVB2D(0, kTransposed + row, math::kStay, p_movb2d::MOV_4_ROWS, row);
  }
}

inline constexpr std::uint32_t kBothValid = p_stall::SRCA_VLD | p_stall::SRCB_VLD;
