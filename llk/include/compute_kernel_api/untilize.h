// Turns a row of tiles, whose length need not be a constant, into 32 rows of a row-major matrix.
// tt-metal has the unpacker do this; here it is the packer.
#pragma once

#include <algorithm>

#include "compute_kernel_api/pack_untilize.h"

namespace ckernel {

inline void untilize_init(uint32_t in_cb) {
  copy_tile_init(in_cb);
  compute::remap_dest();
}

// Takes and releases DEST itself, a whole section at a time whatever `block_ct_dim` says.
template <uint32_t block_ct_dim = 1>
inline void untilize_block(uint32_t in_cb, uint32_t full_ct_dim, uint32_t out_cb) {
  using namespace compute;
  for (uint32_t first = 0; first < full_ct_dim; first += kSectionTiles) {
    const uint32_t tiles = std::min(kSectionTiles, full_ct_dim - first);
    if (first == 0 || tiles < kSectionTiles) start_untilizing(out_cb, tiles, full_ct_dim);
    untilize_section(in_cb, first, tiles, out_cb, 0, first);
  }
}

ALWI void untilize_uninit(uint32_t /*in_cb*/) { compute::pack_whole_tiles(); }

}  // namespace ckernel
