// Copies a tile into DEST, transposed.
#pragma once

#include "compute_kernel_api/tile_move_copy.h"
#include "compute_kernel_api/transpose_wh_dest.h"

namespace ckernel {

// The unpacker transposes on the way to SrcA, but not on the way to DEST.
inline void transpose_wh_init_short(uint32_t in_cb) {
  const bool by_unpacker = !compute::bypasses_sources(in_cb);
  copy_tile_to_dst_init_short(in_cb, by_unpacker, by_unpacker);
}

ALWI void transpose_wh_init(uint32_t in_cb, uint32_t out_cb) {
  compute_kernel_hw_startup(in_cb, out_cb);
  transpose_wh_init_short(in_cb);
}

inline void transpose_wh_tile(uint32_t in_cb, uint32_t tile_index, uint32_t dst_index) {
  copy_tile(in_cb, tile_index, dst_index);
  if (compute::bypasses_sources(in_cb)) transpose_wh_dest(dst_index);
}

}  // namespace ckernel
