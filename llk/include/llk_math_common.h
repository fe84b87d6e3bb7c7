// Setting the matrix unit up, and math's side of the hand-over of DEST.
#pragma once

#include <cstdint>

#include "cmath_common.h"

namespace ckernel {

namespace math {

// Returns when math has finished all that it was given and pack has freed every section. No
// STALLWAIT can do this, as it sees only its own thread's work.
inline void wait_until_dest_is_idle() {
  tensix_sync();
  while (semaphore_read(semaphore::MATH_PACK) != 0) {
  }
}

inline void set_remap(bool enable) {
  wait_until_dest_is_idle();
  write_config(field::DEST_ACCESS_CFG_remap_addrs, enable);
  write_config(field::DEST_ACCESS_CFG_swizzle_32b, enable);
}

inline void set_source_formats(std::uint32_t srca_format, std::uint32_t srcb_format) {
  source_formats[SrcA] = srca_format;
  source_formats[SrcB] = srcb_format;
  LLK_ASSERT(wide_dest || !(needs_32bit_dest(srca_format) || needs_32bit_dest(srcb_format)),
             "this format needs 32-bit DEST");
  LLK_ASSERT(!wide_dest || !either_source_is<DataFormat::UInt16>(), "UInt16 needs 16-bit DEST");
  apply_number_mode();
}

}  // namespace math

// Chooses the order of DEST's rows: pack-untilize needs them remapped. The bits apply to every
// access at once, the packer's included, so this first waits until nobody is using DEST.
// Wormhole has one order, and there this does nothing.
inline void _llk_math_reconfig_remap_(bool remap_enable) {
  if constexpr (chip::kRemapsDest) math::set_remap(remap_enable);
}

// The formats are the unpackers' "dst" formats. `untilize_en` acts as
// _llk_math_reconfig_remap_ does.
template <bool is_fp32_dest_acc_en = false, bool untilize_en = false>
inline void _llk_math_hw_configure_(std::uint32_t srca_format, std::uint32_t srcb_format) {
  math::set_remap(untilize_en);
  write_config(field::DEST_ACCESS_CFG_zeroacc_absolute_tile_mode, 1);
  write_config(field::ALU_ACC_CTRL_SFPU_Fp32_enabled, is_fp32_dest_acc_en);
  math::wide_dest = is_fp32_dest_acc_en;
  math::set_source_formats(srca_format, srcb_format);
}

// These three handle 8-bit integers whatever `to_from_int8` says.
template <bool is_fp32_dest_acc_en, bool to_from_int8 = false>
inline void _llk_math_reconfig_data_format_(std::uint32_t srca_format, std::uint32_t srcb_format) {
  math::require_dest_width(is_fp32_dest_acc_en);
  math::set_source_formats(srca_format, srcb_format);
}

template <bool is_fp32_dest_acc_en, bool to_from_int8 = false>
inline void _llk_math_reconfig_data_format_srca_(std::uint32_t format) {
  _llk_math_reconfig_data_format_<is_fp32_dest_acc_en>(format, math::source_formats[SrcB]);
}

template <bool is_fp32_dest_acc_en, bool to_from_int8 = false>
inline void _llk_math_reconfig_data_format_srcb_(std::uint32_t format) {
  _llk_math_reconfig_data_format_<is_fp32_dest_acc_en>(math::source_formats[SrcA], format);
}

// Starts at the first section, with all of DEST cleared.
template <DstSync sync, bool is_fp32_dest_acc_en>
inline void _llk_math_pack_sync_init_() {
  math::wait_until_dest_is_idle();
  math::section_first_row = 0;
  math::section_tiles = get_dest_max_tiles<sync, is_fp32_dest_acc_en>();
  t6_semaphore_init(semaphore::MATH_PACK, 0, sync == SyncHalf ? 2 : 1);
  t6_semaphore_init(semaphore::UNPACK_TO_DEST, 0, 1);
  issue_instruction(chip::clear_dest(p_zeroacc::CLR_ALL, false, 0));
}

template <DstSync>
inline void _llk_math_wait_for_dest_available_() {
  t6_semaphore_wait_on_max<p_stall::STALL_MATH | p_stall::STALL_SFPU | p_stall::STALL_SYNC>(
      semaphore::MATH_PACK);
}

template <DstSync sync, bool is_fp32_dest_acc_en>
inline void _llk_math_dest_section_done_() {
  t6_semaphore_post<p_stall::MATH | p_stall::WAIT_SFPU>(semaphore::MATH_PACK);
  if constexpr (sync == SyncHalf) math::section_first_row ^= DEST_REGISTER_HALF_SIZE;
}

}  // namespace ckernel
