// Transposes a tile within DEST, exactly, in any format. For each tile the unpack thread calls
// _llk_unpack_set_srcb_dummy_valid_.
#pragma once

#include <cstdint>

#include "cmath_transposer.h"
#include "llk_math_common.h"

namespace ckernel {

template <bool transpose_of_faces = true, bool is_32bit = false>
inline void _llk_math_transpose_dest_init_() {
  math::begin_operation();
}

// Without `transpose_of_faces`, each face is transposed where it lies.
template <bool is_fp32_dest_acc_en, bool transpose_of_faces = true, bool is_32bit = false>
[[gnu::flatten]] inline void _llk_math_transpose_dest_(std::uint32_t dst_index) {
  using namespace math;
  static_assert(is_fp32_dest_acc_en || !is_32bit, "32-bit data needs 32-bit DEST");
  constexpr std::uint32_t kRight = FACE_R_DIM, kLower = 2 * FACE_R_DIM;
  constexpr FaceMove kUpperLeft{0, 0}, kLowerRight{kLower + kRight, kLower + kRight};
  constexpr FaceMove kUpperRight{kRight, transpose_of_faces ? kLower : kRight};
  constexpr FaceMove kLowerLeft{kLower, transpose_of_faces ? kRight : kLower};
  const auto transpose_face = [](std::uint32_t half, std::uint32_t first_row) {
    TT_UNROLL
    for (std::uint32_t row = 0; row < FACE_R_DIM; row += kMoveRows) {
      TTI_MOVD2B(half, kTransposerRow + row, kStay, p_movd2b::MOV_4_ROWS, first_row + row);
    }
    TTI_TRNSPSRCB;
  };

  require_dest_width(is_fp32_dest_acc_en);
  set_dest_row(dest_row_of(dst_index));
  issue_instruction(await_banks(p_stall::SRCA_VLD | p_stall::SRCB_VLD | p_stall::WAIT_SFPU));
  if constexpr (is_fp32_dest_acc_en) {
    rewrite_faces<true>({kUpperLeft, kLowerRight}, transpose_face);
    rewrite_faces<true>({kUpperRight, kLowerLeft}, transpose_face);
  } else {
    rewrite_faces<false>({kUpperLeft, kUpperRight, kLowerLeft, kLowerRight}, transpose_face);
  }
  apply_number_mode();
  issue_instruction(release());
}

inline void _llk_math_transpose_dest_uninit_() { math::reset_counters(); }

}  // namespace ckernel
