// The exponential of a tile in DEST. Asking for an approximation changes nothing.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/exp.h"

namespace ckernel {

template <bool approximate = false, bool fast = false>
ALWI void exp_tile_init() {}

template <bool approximate = false, bool fast = false>
ALWI void exp_tile(uint32_t dst_index) {
  compute::apply<vector_unit::Exp>(dst_index);
}

}  // namespace ckernel
