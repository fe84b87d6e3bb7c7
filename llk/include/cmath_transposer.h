// Transposing faces of DEST. The hardware can transpose only the second face of SrcB, so data goes
// from DEST through there and back. The caller owns a bank of both source registers.
#pragma once

#include <cstdint>

#include "cmath_common.h"

namespace ckernel::math {

inline constexpr std::uint32_t kTransposerRow = FACE_R_DIM;

// Ascending order matters: on Blackhole a MOVB2A also zeroes the four rows after its own.
TT_ALWAYS_INLINE void move_transposer_to_srca(std::uint32_t srca_row) {
  TT_UNROLL
  for (std::uint32_t row = 0; row < FACE_R_DIM; row += kMoveRows) {
    TTI_MOVB2A(srca_row + row, kStay, p_movb2a::MOV_4_ROWS, kTransposerRow + row);
  }
}

// Makes moves ignore the formats that the banks were unpacked in.
TT_ALWAYS_INLINE void force_move_format(DataFormat format, bool wide) {
  drain_before_config(p_stall::MATH);
  write_config(field::ALU_FORMAT_SPEC_REG0_SrcA, to_underlying(format));
  write_config(field::ALU_ACC_CTRL_Fp32_enabled, wide);
}

struct FaceMove {
  std::uint32_t from_row, to_row;
};

// Rewrites faces without changing a bit of any value, by moving 16 bits at a time as if they were
// BF16. `fill_transposer(half, row)` leaves one half of a face, transposed, in SrcB. SrcA holds all
// the halves until every one has been read, so faces may trade places. The caller then restores the
// number mode.
template <bool kWide, std::uint32_t kCount>
TT_ALWAYS_INLINE void rewrite_faces(const FaceMove (&moves)[kCount], auto fill_transposer) {
  constexpr std::uint32_t kHalves = kWide ? 2 : 1;
  static_assert(kHalves * kCount <= TILE_NUM_FACES);
  const auto srca_row = [](std::uint32_t half, std::uint32_t move) {
    return (half * kCount + move) * FACE_R_DIM;
  };

  force_move_format(DataFormat::Float16_b, kWide);
  write_config(field::ALU_FORMAT_SPEC_REG1_SrcB, to_underlying(DataFormat::Float16_b));
  write_config(field::DISABLE_IMPLIED_SRCA_FMT_Base, 1);
  write_config(field::DISABLE_IMPLIED_SRCB_FMT_Base, 1);
  write_config(field::ALU_ACC_CTRL_INT8_math_enabled, 0);
  write_config(field::ALU_ACC_CTRL_Zero_Flag_disabled_src, 1);
  TT_UNROLL
  for (std::uint32_t half = 0; half < kHalves; ++half) {
    TT_UNROLL
    for (std::uint32_t move = 0; move < kCount; ++move) {
      fill_transposer(half, moves[move].from_row);
      move_transposer_to_srca(srca_row(half, move));
    }
  }
  TT_UNROLL
  for (std::uint32_t half = 0; half < kHalves; ++half) {
    // As TF32, the high half overwrites a whole 32-bit value. The low half is then merged in.
    const bool high = half == p_mov::DEST_NORM;
    if (kWide) force_move_format(high ? DataFormat::Tf32 : DataFormat::Float16_b, high);
    TT_UNROLL
    for (std::uint32_t move = 0; move < kCount; ++move) {
      TT_UNROLL
      for (std::uint32_t row = 0; row < FACE_R_DIM; row += kBlockRows) {
        TTI_MOVA2D(half, srca_row(half, move) + row, kStay, p_mova2d::MOV_8_ROWS,
                   moves[move].to_row + row);
      }
    }
  }
}

}  // namespace ckernel::math
