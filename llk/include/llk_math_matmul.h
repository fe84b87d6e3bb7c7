// Adds one step along K of a block product to rt_dim x ct_dim tiles of DEST, stored row by row.
#pragma once

#include <cstdint>

#include "llk_math_common.h"

namespace ckernel {

namespace math {

inline bool matmul_holds_a;
inline bool matmul_holds_pairs;

// One MOP multiplies a pair of tiles. An MVMUL takes a block of A (in SrcB) and a face of B (in
// SrcA). The four blocks of a column of A's faces meet one face of B, then its right neighbour;
// then the second column meets B's lower faces. So eight DEST blocks take turns, and no MVMUL waits
// for the result of another.
inline void program_matmul(std::uint32_t phases, bool transposed_b, bool hold_a, bool pairs) {
  constexpr int kBlock = kBlockRows, kFace = FACE_R_DIM;
  constexpr int kLastBlock = 2 * kFace + kBlock;  // Of a column of faces.
  constexpr std::uint32_t kLowerBlock = kStay;    // A product has no use for that mode.
  enum : std::uint32_t { kFinalBlock = ADDR_MOD_2, kNextPhase, kLowerFace, kRightOfB, kNextK };
  const int right = transposed_b ? 2 * kFace : kFace;
  const int down = transposed_b ? kFace : 2 * kFace;

  matmul_holds_a = hold_a;
  matmul_holds_pairs = pairs;
  begin_operation();
  // Releasing a held bank then only turns to the other one.
  if (pairs && hold_a) write_config(field::CLR_DVALID_SrcB_Disable, 1);
  if (pairs && !hold_a) write_config(field::CLR_DVALID_SrcA_Disable, 1);
  addr_mod_t{.srcb = {kBlock}, .bias = kFlipBias}.set(kLowerBlock);
  addr_mod_t{.srcb = {kBlock}}.set(kFinalBlock);
  addr_mod_t{.srcb = {2 * kFace - kBlock}, .bias = kFlipBias}.set(kLowerFace);
  addr_mod_t{.srca = {right}, .srcb = {-kLastBlock}, .bias = kFlipBias}.set(kRightOfB);
  addr_mod_t{.srca = {down - right}, .srcb = {kFace - kLastBlock}, .bias = kFlipBias}.set(kNextK);
  addr_mod_t{.srca = {.clr = true}, .srcb = {.clr = true}, .fidelity = {1}}.set(kNextPhase);

  // All but the last MVMUL of a phase, which the MOP supplies.
  constexpr std::uint32_t kRecorded = 15;
  load_replay_buf(0, kRecorded, [] {
    TT_UNROLL
    for (std::uint32_t face_of_b = 0; face_of_b < TILE_NUM_FACES; ++face_of_b) {
      const bool is_right = face_of_b % 2 != 0, is_final = face_of_b == TILE_NUM_FACES - 1;
      const std::uint32_t top = is_right ? kFace : 0;
      TTI_MVMUL(0, 0, kLowerBlock, top);
      TTI_MVMUL(0, 0, mode_operand(kLowerFace), top + kBlock);
      TTI_MVMUL(0, 0, is_final ? kFinalBlock : kLowerBlock, top + 2 * kFace);
      if (!is_final) TTI_MVMUL(0, 0, mode_operand(is_right ? kNextK : kRightOfB), top + kLastBlock);
    }
  });
  constexpr std::uint32_t kFinalRow = kFace + kLastBlock;
  ckernel_template loop(1, phases, lltt::replay_insn(0, kRecorded),
                        TT_OP_MVMUL(0, 0, kNextPhase, kFinalRow));
  const std::uint32_t streamed = hold_a ? p_setrwc::CLR_A : p_setrwc::CLR_B;
  loop.set_last_outer_loop_instr(
      TT_OP_MVMUL(pairs ? p_setrwc::CLR_NONE : streamed, 0, kRestart, kFinalRow));
  loop.program();
}

// Multiplies the tile that is held by each of `count` others, and then releases it.
TT_ALWAYS_INLINE void multiply_stream(bool hold_a, std::uint32_t row, std::uint32_t row_step,
                                      std::uint32_t count) {
  for (; count != 0; --count, row += row_step) {
    set_dest_row(row);
    ckernel_template::run();
  }
  issue_instruction(release(hold_a ? p_setrwc::CLR_B : p_setrwc::CLR_A));
}

// The same with a held tile in each bank, which take turns. The second adds to `held_step` rows on.
template <std::uint32_t kHeld>
void multiply_streams_by_pairs(std::uint32_t first_row, std::uint32_t held_step,
                               std::uint32_t held_count, std::uint32_t row_step,
                               std::uint32_t count) {
  constexpr std::uint32_t kStreamed = p_setrwc::CLR_AB ^ kHeld;
  constexpr std::uint32_t kReleaseHeld = TT_OP_CLEARDVALID(kHeld, 0);
  const auto multiply = [](std::uint32_t row) {
    set_dest_row(row);
    ckernel_template::run();
  };
  for (; held_count >= 2; held_count -= 2, first_row += 2 * held_step) {
    std::uint32_t row = first_row;
    for (std::uint32_t left = count; left > 1; --left, row += row_step) {
      multiply(row);
      issue_instruction(release(kHeld));
      multiply(row + held_step);
      issue_instruction(release());
    }
    multiply(row);
    issue_instruction(kReleaseHeld);
    multiply(row + held_step);
    issue_instruction(release(kStreamed));
    issue_instruction(kReleaseHeld);
  }
  if (held_count == 0) return;
  for (; count != 0; --count, first_row += row_step) {
    multiply(first_row);
    issue_instruction(release(kStreamed));
  }
  issue_instruction(kReleaseHeld);
}

}  // namespace math

template <MathFidelity fidelity, int THROTTLE_LEVEL = 0>
inline void _llk_math_matmul_init_(std::uint32_t rows_a = TILE_R_DIM,
                                   std::uint32_t columns_a = TILE_C_DIM,
                                   std::uint32_t rows_b = TILE_R_DIM,
                                   std::uint32_t columns_b = TILE_C_DIM, bool partial_face = false,
                                   std::uint32_t transpose = 0, std::uint32_t ct_dim = 1,
                                   std::uint32_t rt_dim = 1) {
  static_assert(THROTTLE_LEVEL == 0, "throttling is not supported");
  LLK_ASSERT(rows_a == TILE_R_DIM && columns_a == TILE_C_DIM && !partial_face, "only 32x32 tiles");
  LLK_ASSERT(rows_b == TILE_R_DIM && columns_b == TILE_C_DIM, "only 32x32 tiles");
  math::program_matmul(fidelity_phases(fidelity), transpose != 0, ct_dim >= rt_dim,
                       chip::kMatmulHoldsPairs && ct_dim > 1 && rt_dim > 1);
}

template <MathFidelity, int THROTTLE_LEVEL = 0>
TT_ALWAYS_INLINE void _llk_math_matmul_(std::uint32_t dst_index, std::uint32_t ct_dim = 1,
                                        std::uint32_t rt_dim = 1) {
  static_assert(THROTTLE_LEVEL == 0, "throttling is not supported");
  const bool hold_a = ct_dim >= rt_dim;
  LLK_ASSERT(hold_a == math::matmul_holds_a, "not the block shape of the init call");
  LLK_ASSERT(get_dest_max_matmul_tiles(dst_index, ct_dim, rt_dim) < math::section_tiles,
             "the block exceeds the section");
  const std::uint32_t first_row = math::dest_row_of(dst_index);
  if (chip::kMatmulHoldsPairs && math::matmul_holds_pairs) {
    const std::uint32_t across = kTileRegisterRows, down = ct_dim * kTileRegisterRows;
    if (hold_a) {
      math::multiply_streams_by_pairs<p_setrwc::CLR_B>(first_row, down, rt_dim, across, ct_dim);
    } else {
      math::multiply_streams_by_pairs<p_setrwc::CLR_A>(first_row, across, ct_dim, down, rt_dim);
    }
    return;
  }
  for (std::uint32_t held = 0; held < (hold_a ? rt_dim : ct_dim); ++held) {
    const std::uint32_t row = first_row + held * (hold_a ? ct_dim : 1) * kTileRegisterRows;
    math::multiply_stream(hold_a, row, (hold_a ? 1 : ct_dim) * kTileRegisterRows,
                          hold_a ? ct_dim : rt_dim);
  }
}

inline void _llk_math_matmul_uninit_() { math::reset_counters(); }

}  // namespace ckernel
