// The sign and the square of a tile in DEST.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/arithmetic.h"

namespace ckernel {

ALWI void negative_tile_init() {}
ALWI void negative_tile(uint32_t dst_index) { compute::apply<vector_unit::Negative>(dst_index); }

ALWI void abs_tile_init() {}
ALWI void abs_tile(uint32_t dst_index) { compute::apply<vector_unit::Abs>(dst_index); }

ALWI void square_tile_init() {}
ALWI void square_tile(uint32_t dst_index) { compute::apply<vector_unit::Square>(dst_index); }

}  // namespace ckernel
