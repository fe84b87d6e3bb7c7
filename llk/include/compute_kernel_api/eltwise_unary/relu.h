// Sets the negative numbers of a tile in DEST to zero.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/arithmetic.h"
#include "sfpu/integers.h"

namespace ckernel {

ALWI void relu_tile_init() {}
ALWI void relu_tile(uint32_t dst_index) { compute::apply<vector_unit::Relu>(dst_index); }
ALWI void relu_tile_int32(uint32_t dst_index) {
  compute::apply<vector_unit::ReluOfInteger>(dst_index);
}

}  // namespace ckernel
