// Reduces a tile to its first column, first row or first value, and combines that with what earlier
// calls left in the same DEST tile. The rest of the tile is scratch, which
// _llk_pack_reduce_mask_config_ hides.
#pragma once

#include <cstdint>

#include "cmath_transposer.h"
#include "llk_math_common.h"

namespace ckernel {

namespace math {

// One MOP pools the columns of the face in SrcA, weighted by the scaler, into one row of DEST.
inline void program_pool(PoolType type, std::uint32_t phases) {
  constexpr std::uint32_t kNextPhase = ADDR_MOD_2;
  const auto pool = [type](std::uint32_t address_mode) {
    return type == MAX ? TT_OP_GMPOOL(0, p_gpool::DIM_16X16, address_mode, p_gpool::INDEX_DIS, 0)
                       : TT_OP_GAPOOL(0, p_gpool::DIM_16X16, address_mode, p_gpool::INDEX_DIS, 0);
  };
  begin_operation();
  addr_mod_t{.fidelity = {1}}.set(kNextPhase);
  ckernel_template loop(1, type == MAX ? 1 : phases, pool(kNextPhase));
  loop.set_last_outer_loop_instr(pool(kRestart));
  loop.program();
}

// Pools `faces` faces into one row. The banks of the last stay with the caller.
inline void pool_faces(std::uint32_t row, std::uint32_t faces) {
  set_dest_row(row);
  ckernel_template::run();
  for (std::uint32_t face = 1; face < faces; ++face) {
    issue_instruction(release());
    ckernel_template::run();
  }
}

inline void move_row_to_transposer(std::uint32_t half, std::uint32_t row) {
  TTI_MOVD2B(half, kTransposerRow, kStay, p_movd2b::MOV_1_ROW, row);
}

// Leaves the first row of a face in SrcB as both a column and a row. The row must stay, for the
// next call to add to.
TT_ALWAYS_INLINE void mirror_in_transposer(std::uint32_t half, std::uint32_t row) {
  move_row_to_transposer(half, row);
  TTI_TRNSPSRCB;
  move_row_to_transposer(half, row);
}

// What apply_number_mode() comes to for floats in 32-bit DEST, in a fraction of its instructions.
TT_ALWAYS_INLINE void restore_wide_float_mode() {
  drain_before_config(p_stall::MATH);
  write_config(field::ALU_ACC_CTRL_Fp32_enabled, 1);
  write_config(field::ALU_ACC_CTRL_Zero_Flag_disabled_src, 0);
  write_config(field::DISABLE_IMPLIED_SRCA_FMT_Base, 0);
  write_config(field::DISABLE_IMPLIED_SRCB_FMT_Base, 0);
  if constexpr (!chip::kImpliesSourceFormats) {
    write_config(field::ALU_FORMAT_SPEC_REG0_SrcA, source_formats[SrcA]);
    write_config(field::ALU_FORMAT_SPEC_REG1_SrcB, source_formats[SrcB]);
  }
}

// Then a move between SrcB and 32-bit DEST carries the top 19 bits, with no change of mode.
inline bool sources_are_tf32() {
  return is_one_of<DataFormat::Tf32>(source_formats[SrcA]) &&
         is_one_of<DataFormat::Tf32>(source_formats[SrcB]);
}

// Leaves the row itself alone, whose first value is already in place.
TT_ALWAYS_INLINE void copy_row_down_column(std::uint32_t half, std::uint32_t face_row) {
  move_row_to_transposer(half, face_row);
  TTI_TRNSPSRCB;
  TT_UNROLL
  for (std::uint32_t row = 1; row < kMoveRows; ++row) {
    TTI_MOVB2D(half, kTransposerRow + row, kStay, p_movb2d::MOV_1_ROW, face_row + row);
  }
  TT_UNROLL
  for (std::uint32_t row = kMoveRows; row < FACE_R_DIM; row += kMoveRows) {
    TTI_MOVB2D(half, kTransposerRow + row, kStay, p_movb2d::MOV_4_ROWS, face_row + row);
  }
}

// Copies the first row of each of these faces of 32-bit DEST into its first column.
template <std::uint32_t... kFaceRows>
[[gnu::flatten]] void mirror_wide_rows() {
  if (chip::kWritesLowHalvesWhileWide && sources_are_tf32()) {
    (copy_row_down_column(p_mov::DEST_NORM, kFaceRows), ...);
    drain_before_config(p_stall::MATH);
    write_config(field::ALU_FORMAT_SPEC_REG0_SrcA, to_underlying(DataFormat::Float16_b));
    write_config(field::ALU_ACC_CTRL_Zero_Flag_disabled_src, 1);
    (copy_row_down_column(p_mov::DEST_32B_LOW, kFaceRows), ...);
    drain_before_config(p_stall::MATH);
    write_config(field::ALU_FORMAT_SPEC_REG0_SrcA, to_underlying(DataFormat::Tf32));
    write_config(field::ALU_ACC_CTRL_Zero_Flag_disabled_src, 0);
    return;
  }
  rewrite_faces<true>(
      {FaceMove{kFaceRows, kFaceRows}...},
      [](std::uint32_t half, std::uint32_t row) { mirror_in_transposer(half, row); });
  restore_wide_float_mode();
}

template <bool kInHalves>
void mirror_first_row() {
  if constexpr (kInHalves) {
    mirror_wide_rows<0>();
  } else {
    mirror_in_transposer(p_mov::DEST_NORM, 0);
    TT_UNROLL
    for (std::uint32_t row = 0; row < FACE_R_DIM; row += kMoveRows) {
      TTI_MOVB2D(0, kTransposerRow + row, kStay, p_movb2d::MOV_4_ROWS, row);
    }
  }
}

inline void reduce_columns(std::uint32_t first_row, const TensorShape& shape) {
  for (std::uint32_t down = 0; down < shape.num_faces_r_dim; ++down) {
    for (std::uint32_t across = 0; across < shape.num_faces_c_dim; ++across) {
      pool_faces(first_row + across * FACE_R_DIM, 1);
      issue_instruction(release());
    }
  }
}

// The faces arrive transposed, so pooling their columns gives the results as a row.
// `kInHalves` moves them 16 bits at a time.
template <bool kInHalves>
void reduce_rows(std::uint32_t first_row, const TensorShape& shape) {
  for (std::uint32_t down = 0; down < shape.num_faces_r_dim; ++down) {
    pool_faces(first_row + down * shape.num_faces_c_dim * FACE_R_DIM, shape.num_faces_c_dim);
    mirror_first_row<kInHalves>();
    issue_instruction(release());
  }
}

// Moving halves takes changes of mode, which the upper and lower faces of a whole tile can share.
inline void reduce_wide_rows_of_whole_tile(std::uint32_t first_row) {
  constexpr std::uint32_t kLowerLeft = 2 * FACE_R_DIM;
  pool_faces(first_row, 2);
  issue_instruction(release());
  pool_faces(first_row + kLowerLeft, 2);
  set_dest_row(first_row);
  mirror_wide_rows<0, kLowerLeft>();
  issue_instruction(release());
}

// Pools all faces into a spare row, turns that into a column of SrcA, and pools again.
inline void reduce_to_scalar(std::uint32_t first_row, const TensorShape& shape) {
  require_dest_usable_as_operand();
  const std::uint32_t spare_face = first_row + FACE_R_DIM;
  pool_faces(spare_face, shape.total_num_faces());
  // A MOVB2A that closely follows arithmetic corrupts the matrix unit.
  TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::MATH);
  move_row_to_transposer(p_mov::DEST_NORM, 0);
  TTI_TRNSPSRCB;
  move_transposer_to_srca(0);
  TTI_GATESRCRST(1, 1);
  clear_face(spare_face);
  pool_faces(first_row, 1);
  issue_instruction(release());
}

}  // namespace math

// SUM and AVG are the same operation: the scaler makes the difference. REDUCE_SCALAR applies it
// twice.
template <PoolType type, ReduceDim dim, bool is_fp32_dest_acc_en, MathFidelity fidelity,
          bool enforce_fp32_accumulation = false>
inline void _llk_math_reduce_init_() {
  static_assert(!enforce_fp32_accumulation || (is_fp32_dest_acc_en && dim != REDUCE_SCALAR),
                "only rows and columns in 32-bit DEST keep all 32 bits");
  math::program_pool(type, fidelity_phases(fidelity));
}

template <PoolType type, ReduceDim dim, bool is_fp32_dest_acc_en, MathFidelity,
          bool is_int_fpu_en = false, bool enforce_fp32_accumulation = false>
inline void _llk_math_reduce_(std::uint32_t dst_index,
                              const TensorShape& shape = DEFAULT_TENSOR_SHAPE) {
  static_assert(!is_int_fpu_en, "integers cannot be reduced");
  require_whole_faces(shape);
  math::require_dest_width(is_fp32_dest_acc_en);
  const std::uint32_t first_row = math::dest_row_of(dst_index);
  if constexpr (dim == REDUCE_ROW) {
    // A maximum has no more than 19 bits.
    if (!is_fp32_dest_acc_en || (type == MAX && math::sources_are_tf32())) {
      math::reduce_rows<false>(first_row, shape);
    } else if (shape.total_num_faces() == TILE_NUM_FACES) {
      math::reduce_wide_rows_of_whole_tile(first_row);
    } else {
      math::reduce_rows<true>(first_row, shape);
    }
  } else if constexpr (dim == REDUCE_COL) {
    math::reduce_columns(first_row, shape);
  } else {
    math::reduce_to_scalar(first_row, shape);
  }
}

template <bool enforce_fp32_accumulation = false>
inline void _llk_math_reduce_uninit_() {
  math::reset_counters();
}

}  // namespace ckernel
