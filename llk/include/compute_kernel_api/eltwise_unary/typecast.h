// Converts a tile in DEST between the float formats and Int32, ready to be packed.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/conversions.h"

namespace ckernel {

template <uint32_t from = 0, uint32_t to = 0>
ALWI void typecast_tile_init() {}

// Not in tt-metal: for formats that are known only at run time.
ALWI void typecast_tile(uint32_t dst_index, uint32_t from, uint32_t to) {
  if constexpr (compute::kOnMath) vector_unit::typecast<compute::kWideDest>({dst_index}, from, to);
}

// The formats are DataFormat's codes.
template <uint32_t from, uint32_t to>
ALWI void typecast_tile(uint32_t dst_index) {
  typecast_tile(dst_index, from, to);
}

}  // namespace ckernel
