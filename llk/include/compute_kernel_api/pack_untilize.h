// Packs tiles as 32 rows of a row-major matrix that is full_ct_dim tiles wide, block_ct_dim tiles
// at a time. A block must fit in a section of DEST.
#pragma once

#include "compute_kernel_api/tile_move_copy.h"

namespace ckernel {

namespace compute {

inline void remap_dest() {
  if constexpr (kOnMath) _llk_math_reconfig_remap_(true);
}

inline void start_untilizing(uint32_t out_cb, uint32_t block_tiles, uint32_t row_tiles) {
  if constexpr (kOnPack) {
    packer::program_untilize(block_tiles, packer::row_bytes_of(l1_format(out_cb), row_tiles),
                             false);
  }
}

// The block goes `tiles_above` tiles' worth of data into the buffer, and `tiles_left` tiles across.
inline void pack_rows(uint32_t dst_index, uint32_t out_cb, uint32_t tiles_above,
                      uint32_t tiles_left) {
  if constexpr (kOnPack) {
    const uint32_t datums = tiles_above * kTileDatums + tiles_left * TILE_C_DIM;
    _llk_pack_<DST_SYNC_MODE, kWideDest, true>(
        dst_index,
        back_address(out_cb) + SCALE_DATUM_SIZE(l1_format(out_cb), datums) / kL1WordBytes);
  }
}

// Takes one block through a section of DEST.
inline void untilize_section(uint32_t in_cb, uint32_t first_tile, uint32_t block_tiles,
                             uint32_t out_cb, uint32_t tiles_above, uint32_t tiles_left) {
  acquire_dst();
  copy_block_matmul_partials(in_cb, first_tile, 0, block_tiles);
  pack_rows(0, out_cb, tiles_above, tiles_left);
  release_dst();
}

}  // namespace compute

// For tiles that any operation puts in DEST after this call. On Blackhole it reorders DEST's rows,
// and so waits until pack has released every section.
template <uint32_t block_ct_dim = 8, uint32_t full_ct_dim = block_ct_dim, bool narrow_row = false,
          uint32_t row_num_datums = TILE_C_DIM>
inline void pack_untilize_dest_init(uint32_t out_cb, uint32_t face_r_dim = FACE_R_DIM,
                                    uint32_t num_faces = TILE_NUM_FACES) {
  static_assert(block_ct_dim > 0 && block_ct_dim <= compute::kSectionTiles,
                "the block must fit in a section of DEST");
  static_assert(block_ct_dim <= full_ct_dim, "the block must fit in a row");
  static_assert(!narrow_row && row_num_datums == TILE_C_DIM, "only 32x32 tiles");
  require_whole_tile(face_r_dim, num_faces);
  compute::remap_dest();
  pack_reconfig_data_format(out_cb);
  compute::start_untilizing(out_cb, block_ct_dim, full_ct_dim);
}

// Packs `block_rt_dim` blocks, which follow one another in DEST, one below the other. Each becomes
// block number `block_c_index` of its rows.
template <uint32_t block_ct_dim = 8, uint32_t full_ct_dim = block_ct_dim, bool diagonal = false,
          bool narrow_row = false, uint32_t row_num_datums = TILE_C_DIM,
          uint32_t tile_dst_ct_offset = 0>
inline void pack_untilize_dest(uint32_t out_cb, uint32_t block_rt_dim = 1,
                               uint32_t block_c_index = 0, uint32_t face_r_dim = FACE_R_DIM,
                               uint32_t num_faces = TILE_NUM_FACES,
                               uint32_t tile_dst_rt_offset = 0) {
  static_assert(!diagonal && !narrow_row && row_num_datums == TILE_C_DIM, "only 32x32 tiles");
  require_whole_tile(face_r_dim, num_faces);
  for (uint32_t row = 0; row < block_rt_dim; ++row) {
    compute::pack_rows(tile_dst_ct_offset + tile_dst_rt_offset + row * block_ct_dim, out_cb,
                       row * full_ct_dim, block_c_index * block_ct_dim);
  }
}

template <uint32_t block_ct_dim = 8, uint32_t full_ct_dim = block_ct_dim>
ALWI void pack_untilize_init(uint32_t in_cb, uint32_t out_cb) {
  copy_tile_init(in_cb);
  pack_untilize_dest_init<block_ct_dim, full_ct_dim>(out_cb);
}

// The same for blocks that follow one another in a buffer. Takes and releases DEST itself.
template <uint32_t block_ct_dim = 8, uint32_t full_ct_dim = block_ct_dim>
inline void pack_untilize_block(uint32_t in_cb, uint32_t block_rt_dim, uint32_t out_cb,
                                uint32_t block_c_index = 0) {
  for (uint32_t row = 0; row < block_rt_dim; ++row) {
    compute::untilize_section(in_cb, row * block_ct_dim, block_ct_dim, out_cb, row * full_ct_dim,
                              block_c_index * block_ct_dim);
  }
}

// DEST keeps its new order, in which every operation works.
ALWI void pack_untilize_uninit(uint32_t /*out_cb*/) { compute::pack_whole_tiles(); }

// Their older names.
template <uint32_t block_ct_dim = 8, uint32_t full_ct_dim = block_ct_dim>
ALWI void pack_untilize_dst_init_short(uint32_t out_cb) {
  pack_untilize_dest_init<block_ct_dim, full_ct_dim>(out_cb);
}

template <uint32_t block_ct_dim = 8, uint32_t full_ct_dim = block_ct_dim>
ALWI void pack_untilize_dst(uint32_t out_cb, uint32_t block_rt_dim = 1,
                            uint32_t block_c_index = 0) {
  pack_untilize_dest<block_ct_dim, full_ct_dim>(out_cb, block_rt_dim, block_c_index);
}

}  // namespace ckernel
