// The start of a kernel that copies tiles into DEST for the vector unit to work on.
#pragma once

#include "compute_kernel_api/tile_move_copy.h"

namespace ckernel {

ALWI void unary_op_init_common(uint32_t in_cb, uint32_t out_cb) {
  compute_kernel_hw_startup(in_cb, out_cb);
  copy_tile_init(in_cb);
}

ALWI void init_sfpu(uint32_t in_cb, uint32_t out_cb) { unary_op_init_common(in_cb, out_cb); }

}  // namespace ckernel
