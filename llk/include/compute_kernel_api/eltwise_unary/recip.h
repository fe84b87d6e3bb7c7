// The reciprocal of a tile in DEST.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/divide.h"

namespace ckernel {

template <bool legacy_compatible = false>
ALWI void recip_tile_init() {}

template <bool legacy_compatible = false>
ALWI void recip_tile(uint32_t dst_index) {
  compute::apply<vector_unit::Reciprocal>(dst_index);
}

}  // namespace ckernel
