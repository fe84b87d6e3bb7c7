// GELU, in its erf form, of a tile in DEST. Asking for an approximation changes nothing.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/gelu.h"

namespace ckernel {

template <bool approximate = false>
ALWI void gelu_tile_init() {}

template <bool approximate = false>
ALWI void gelu_tile(uint32_t dst_index) {
  compute::apply<vector_unit::Gelu>(dst_index);
}

}  // namespace ckernel
