// Pack's side of the hand-over of DEST, and the packer's optional stages.
#pragma once

#include <cstdint>

#include "cpack_common.h"
#include LLK_CHIP_HEADER(pack.h)

namespace ckernel {

namespace packer {

// Of each face, keeps `columns` (a bit for each) in either the first row or all rows.
inline void set_edge_mask(std::uint32_t columns, bool first_row_only) {
  // Two bits for each row choose its mask.
  constexpr std::uint32_t kSecondMaskAfterFirstRow = 0x55555554;
  drain_before_config(p_stall::PACK);
  write_config_word(field::PCK_EDGE_OFFSET_SEC0_mask, columns);
  write_config_word(field::PCK_EDGE_OFFSET_SEC1_mask, 0);
  write_config_word(field::TILE_ROW_SET_MAPPING_0_row_set_mapping_0,
                    first_row_only ? kSecondMaskAfterFirstRow : 0);
}

inline constexpr std::uint32_t kAllColumns = 0xFFFF, kFirstColumn = 1;

}  // namespace packer

// Starts at the first section, as _llk_math_pack_sync_init_ does.
template <DstSync sync, bool is_fp32_dest_acc_en>
inline void _llk_pack_dest_init_(std::uint32_t face_r_dim = FACE_R_DIM, bool narrow_tile = false) {
  LLK_ASSERT(face_r_dim == FACE_R_DIM && !narrow_tile, "only whole faces");
  packer::section_tiles = get_dest_max_tiles<sync, is_fp32_dest_acc_en>();
  drain_before_config(p_stall::PACK);
  packer::select_section(0);
}

inline void _llk_packer_wait_for_math_done_() {
  t6_semaphore_wait_on_zero<p_stall::STALL_TDMA | p_stall::STALL_SYNC>(semaphore::MATH_PACK);
}

// Clears the section once it has been read, and gives it back to math.
template <DstSync sync, bool is_fp32_dest_acc_en>
inline void _llk_pack_dest_section_done_() {
  TTI_STALLWAIT(p_stall::STALL_SYNC, p_stall::PACK);
  t6_mutex_acquire(mutex::DEST_VALID_BITS);
  if constexpr (sync == SyncHalf) {
    push_instruction(
        chip::clear_dest(p_zeroacc::CLR_HALF, is_fp32_dest_acc_en, packer::section_first_row != 0));
  } else {
    issue_instruction(chip::clear_dest(p_zeroacc::CLR_ALL, is_fp32_dest_acc_en, 0));
  }
  t6_semaphore_get(semaphore::MATH_PACK);
  t6_mutex_release(mutex::DEST_VALID_BITS);
  if constexpr (sync == SyncHalf) {
    packer::select_section(packer::section_first_row ^ DEST_REGISTER_HALF_SIZE);
  }
}

// `config` is a ReluType, plus a threshold in the high half: Float16 if the packer's "src" format
// has five exponent bits, and Float16_b otherwise.
inline void _llk_pack_relu_config_(std::uint32_t config) {
  LLK_ASSERT(LOWER_HALFWORD(config) <= MAX_THRESHOLD_RELU, "unknown ReluType");
  LLK_ASSERT(config >> 31 == 0, "the threshold cannot be negative");
  drain_before_config(p_stall::PACK);
  write_config(field::STACC_RELU_ApplyRelu, LOWER_HALFWORD(config));
  write_config(field::STACC_RELU_ReluThreshold, UPPER_HALFWORD(config));
}

// Whether packing adds to what L1 holds.
inline void _llk_pack_reconfig_l1_acc_(std::uint32_t enable) {
  drain_before_config(p_stall::PACK);
  packer::configure_packers(field::THCON_SEC0_REG1_Pack_L1_Acc, enable != 0);
  packer::configure_packers(field::THCON_SEC0_REG1_Disable_pack_zero_flags, enable != 0);
}

// Writes zeros in place of everything but the results of _llk_math_reduce_.
template <bool untilize, ReduceDim dim>
inline void _llk_pack_reduce_mask_config_() {
  static_assert(!untilize, "reduced tiles cannot be untilized");
  packer::set_edge_mask(dim == REDUCE_COL ? packer::kAllColumns : packer::kFirstColumn,
                        dim != REDUCE_ROW);
}

inline void _llk_pack_reduce_mask_clear_() { packer::set_edge_mask(packer::kAllColumns, false); }

}  // namespace ckernel
