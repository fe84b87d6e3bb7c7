// Packs neighbouring tiles of DEST into a row-major matrix. On Blackhole, math must have filled
// them with DEST remapped: see _llk_math_reconfig_remap_.
#pragma once

#include <cstdint>

#include "llk_pack_common.h"

namespace ckernel {

// Each call packs `block_ct_dim` tiles, and a row of the matrix is `full_ct_dim` tiles long.
template <std::uint32_t block_ct_dim, std::uint32_t full_ct_dim = block_ct_dim,
          bool narrow_row = false, std::uint32_t row_num_datums = TILE_C_DIM, bool dense = false>
inline void _llk_pack_untilize_init_(std::uint32_t /*src_format*/, std::uint32_t dst_format,
                                     std::uint32_t face_r_dim = FACE_R_DIM,
                                     std::uint32_t num_faces = TILE_NUM_FACES) {
  static_assert(block_ct_dim > 0 && block_ct_dim <= full_ct_dim, "the block must fit in a row");
  static_assert(!narrow_row && row_num_datums == TILE_C_DIM && !dense, "only 32x32 tiles");
  require_whole_tile(face_r_dim, num_faces);
  packer::program_untilize(block_ct_dim, packer::row_bytes_of(dst_format, full_ct_dim), false);
}

// `address` is that of the block's first value. The two offsets add up to its first tile in DEST.
template <std::uint32_t block_ct_dim, std::uint32_t full_ct_dim = block_ct_dim,
          bool narrow_row = false, std::uint32_t tile_dst_ct_offset = 0, bool dense = false>
inline void _llk_pack_untilize_(std::uint32_t address, std::uint32_t /*dst_format*/,
                                std::uint32_t face_r_dim = FACE_R_DIM,
                                std::uint32_t num_faces = TILE_NUM_FACES,
                                std::uint32_t tile_dst_rt_offset = 0) {
  static_assert(!narrow_row && !dense, "only 32x32 tiles");
  require_whole_tile(face_r_dim, num_faces);
  LLK_ASSERT(block_ct_dim == packer::tiles_per_call, "not the block of the init call");
  const std::uint32_t first_tile = tile_dst_ct_offset + tile_dst_rt_offset;
  packer::require_programmed(first_tile, true);
  packer::untilize(first_tile, address);
}

inline void _llk_pack_untilize_uninit_(std::uint32_t /*src_format*/) { packer::reset_counters(); }

}  // namespace ckernel
