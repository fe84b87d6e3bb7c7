// Arithmetic on a tile in DEST and the bits of a float32, or of an int32.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/arithmetic.h"
#include "sfpu/integers.h"

namespace ckernel {

ALWI void binop_with_scalar_tile_init() {}

ALWI void add_unary_tile(uint32_t dst_index, uint32_t scalar) {
  compute::combine_with_scalar<vector_unit::Add>(dst_index, scalar);
}

ALWI void sub_unary_tile(uint32_t dst_index, uint32_t scalar) {
  compute::combine_with_scalar<vector_unit::Subtract>(dst_index, scalar);
}

ALWI void mul_unary_tile(uint32_t dst_index, uint32_t scalar) {
  compute::combine_with_scalar<vector_unit::Multiply>(dst_index, scalar);
}

// As in tt-metal, the caller passes the reciprocal of the divisor.
ALWI void div_unary_tile(uint32_t dst_index, uint32_t reciprocal) {
  mul_unary_tile(dst_index, reciprocal);
}

ALWI void unary_max_tile_init() {}

ALWI void unary_max_tile(uint32_t dst_index, uint32_t scalar) {
  compute::combine_with_scalar<vector_unit::Max>(dst_index, scalar);
}

ALWI void add_unary_tile_int32(uint32_t dst_index, uint32_t scalar) {
  compute::combine_with_scalar<vector_unit::AddIntegers>(dst_index, scalar);
}

ALWI void sub_unary_tile_int32(uint32_t dst_index, uint32_t scalar) {
  add_unary_tile_int32(dst_index, 0 - scalar);
}

ALWI void mul_unary_tile_int32(uint32_t dst_index, uint32_t scalar) {
  compute::combine_with_scalar<vector_unit::MultiplyIntegers>(dst_index, scalar);
}

ALWI void unary_max_int32_tile(uint32_t dst_index, uint32_t scalar) {
  compute::combine_with_scalar<vector_unit::MaxOfIntegers>(dst_index, scalar);
}

}  // namespace ckernel
