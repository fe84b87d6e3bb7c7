// Runs vector unit code on a tile of DEST, in place. ckernel_sfpu.h has some such code.
#pragma once

#include <cstdint>

#include "llk_math_common.h"

namespace ckernel {

namespace math {

// No matrix operation uses this mode, so the two kinds can take turns without a new init.
inline constexpr std::uint32_t kVectorStay = ADDR_MOD_7;

}  // namespace math

// Every operation has the same init, so `operation` can be of any type.
template <auto operation = 0>
inline void _llk_math_eltwise_unary_sfpu_init_() {
  constexpr std::uint32_t kLaneConfig = 15, kFromImmediate = 1;
  drain_before_config(p_stall::WAIT_SFPU);
  addr_mod_t{}.set(math::kVectorStay);
  TTI_SFPCONFIG(0, kLaneConfig, kFromImmediate);
  math::reset_counters();
}

// Points the vector unit at the first face of a tile, once the matrix unit has written it.
template <DstSync>
inline void _llk_math_eltwise_unary_sfpu_start_(std::uint32_t dst_index) {
  math::set_dest_row(math::dest_row_of(dst_index));
  TTI_STALLWAIT(p_stall::STALL_SFPU | p_stall::STALL_CFG, p_stall::MATH);
  write_config(field::ADDR_MOD_SET_Base, 1);  // Brings modes 4 to 7 into Wormhole's reach.
}

// Goes to the start of the next face, from anywhere in this one.
inline void _llk_math_eltwise_unary_sfpu_inc_dst_face_addr_() {
  TT_UNROLL
  for (std::uint32_t row = 0; row < FACE_R_DIM; row += math::kBlockRows) {
    TTI_SETRWC(p_setrwc::CLR_NONE, p_setrwc::CR_D, math::kBlockRows, 0, 0, p_setrwc::SET_D);
  }
}

inline void _llk_math_eltwise_unary_sfpu_done_() {
  TTI_STALLWAIT(p_stall::STALL_MATH | p_stall::STALL_CFG, p_stall::WAIT_SFPU);
  write_config(field::ADDR_MOD_SET_Base, 0);
  math::reset_counters();
}

// Calls `compute_face(arguments...)` at each face that `vector_mode` selects.
template <bool approximate = false>
inline void _llk_math_eltwise_unary_sfpu_params_(auto&& compute_face, std::uint32_t dst_index,
                                                 int vector_mode = VectorMode::RC,
                                                 auto... arguments) {
  LLK_ASSERT(vector_mode == R || vector_mode == C || vector_mode == RC, "unknown VectorMode");
  _llk_math_eltwise_unary_sfpu_start_<SyncHalf>(dst_index);
  for (std::uint32_t face = 0; face < TILE_NUM_FACES; ++face) {
    const bool skipped = (vector_mode == R && face >= 2) || (vector_mode == C && face % 2 != 0);
    if (!skipped) compute_face(arguments...);
    _llk_math_eltwise_unary_sfpu_inc_dst_face_addr_();
  }
  _llk_math_eltwise_unary_sfpu_done_();
}

}  // namespace ckernel
