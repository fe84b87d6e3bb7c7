// The newer names of transpose_wh.h's functions.
#pragma once

#include "compute_kernel_api/transpose_wh.h"

namespace ckernel {

ALWI void transpose_init(uint32_t in_cb) { transpose_wh_init_short(in_cb); }

ALWI void transpose_tile(uint32_t in_cb, uint32_t tile_index, uint32_t dst_index) {
  transpose_wh_tile(in_cb, tile_index, dst_index);
}

}  // namespace ckernel
