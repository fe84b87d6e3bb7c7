// Rounds a tile in DEST to whole numbers.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/conversions.h"

namespace ckernel {

ALWI void rounding_op_tile_init() {}
ALWI void trunc_tile_init() {}
ALWI void floor_tile_init() {}

ALWI void trunc_tile(uint32_t dst_index) { compute::apply<vector_unit::Trunc>(dst_index); }
ALWI void floor_tile(uint32_t dst_index) { compute::apply<vector_unit::Floor>(dst_index); }

}  // namespace ckernel
