// Overwrites a tile in DEST, or a part of it. Only fill_tile is in tt-metal.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/layout.h"

namespace ckernel {

// Keeps the first `rows` rows and `columns` columns. `value` has the bits of a float32 or an int32,
// of which 16-bit DEST takes the high half.
ALWI void fill_tile_padding(uint32_t dst_index, uint32_t rows, uint32_t columns, uint32_t value) {
  if constexpr (compute::kOnMath)
    vector_unit::fill_padding<compute::kWideDest>(dst_index, rows, columns, value);
}

ALWI void fill_tile_init() {}

ALWI void fill_tile(uint32_t dst_index, float value) {
  fill_tile_padding(dst_index, 0, TILE_C_DIM, vector_unit::bits_of(value));
}

// These copy the first row, or the first column, over the others.
ALWI void broadcast_row_tile(uint32_t dst_index) {
  if constexpr (compute::kOnMath) vector_unit::broadcast_row<compute::kWideDest>(dst_index);
}

ALWI void broadcast_column_tile(uint32_t dst_index) {
  if constexpr (compute::kOnMath) vector_unit::broadcast_column<compute::kWideDest>(dst_index);
}

}  // namespace ckernel
