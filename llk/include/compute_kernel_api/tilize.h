// Turns 32 rows of a row-major matrix, `block` tiles long, into tiles.
#pragma once

#include <algorithm>

#include "compute_kernel_api/tile_move_copy.h"
#include "llk_unpack_tilize.h"

namespace ckernel {

inline void tilize_init(uint32_t in_cb, uint32_t block, uint32_t /*out_cb*/) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    _llk_unpack_tilize_init_(l1_format(in_cb), register_format(in_cb), block);
  } else if constexpr (kOnMath) {
    math::program_copy(copy_method(in_cb), NONE, TILE_NUM_FACES, true);
  } else {
    packer::program_tilized_tile(false);
  }
}

ALWI void tilize_init_short_with_dt(uint32_t old_in_cb, uint32_t new_in_cb, uint32_t block,
                                    uint32_t out_cb) {
  reconfig_data_format_srca(old_in_cb, new_in_cb);
  tilize_init(new_in_cb, block, out_cb);
}

// Takes and releases DEST itself. The indices count tiles' worth of data from the front of the
// input and from the back of the output.
inline void tilize_block(uint32_t in_cb, uint32_t block, uint32_t out_cb, uint32_t input_index = 0,
                         uint32_t output_index = 0) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    const uint32_t format = l1_format(in_cb), in_registers = register_format(in_cb);
    const uint32_t column = input_index % block;
    const uint32_t rows =
        front_address(in_cb) + (input_index - column) * GET_L1_HEADERLESS_TILE_SIZE(format);
    for (uint32_t tile = 0; tile < block; ++tile) {
      _llk_unpack_tilize_(rows, column + tile, format, in_registers);
    }
    return;
  }
  for (uint32_t first = 0; first < block; first += kSectionTiles) {
    acquire_dst();
    for (uint32_t tile = 0; tile < std::min(kSectionTiles, block - first); ++tile) {
      if constexpr (kOnMath) receive_tile(in_cb, tile);
      pack_tile<true>(tile, out_cb, output_index + first + tile);
    }
    release_dst();
  }
}

ALWI void tilize_uninit(uint32_t /*in_cb*/, uint32_t /*out_cb*/) { compute::pack_whole_tiles(); }

ALWI void tilize_uninit_with_dt(uint32_t old_in_cb, uint32_t new_in_cb, uint32_t out_cb) {
  tilize_uninit(old_in_cb, out_cb);
  reconfig_data_format_srca(old_in_cb, new_in_cb);
}

}  // namespace ckernel
