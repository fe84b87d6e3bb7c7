// The square root of a tile in DEST. Asking for an approximation changes nothing.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/sqrt.h"

namespace ckernel {

ALWI void sqrt_tile_init() {}

template <bool approximate = false>
ALWI void sqrt_tile(uint32_t dst_index) {
  compute::apply<vector_unit::Sqrt>(dst_index);
}

}  // namespace ckernel
