// Arithmetic on two tiles in DEST, at DEST's full precision. The result can replace either.
#pragma once

#include "compute_kernel_api/eltwise_unary/vector_function.h"
#include "sfpu/arithmetic.h"
#include "sfpu/divide.h"
#include "sfpu/integers.h"

namespace ckernel {

ALWI void add_binary_tile_init() {}
ALWI void add_binary_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::Add>(first, second, result);
}

ALWI void sub_binary_tile_init() {}
ALWI void sub_binary_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::Subtract>(first, second, result);
}

ALWI void mul_binary_tile_init() {}
ALWI void mul_binary_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::Multiply>(first, second, result);
}

ALWI void div_binary_tile_init() {}
ALWI void div_binary_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::Divide>(first, second, result);
}

ALWI void binary_max_tile_init() {}
ALWI void binary_max_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::Max>(first, second, result);
}

ALWI void add_int_tile_init() {}
ALWI void add_int_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::AddIntegers>(first, second, result);
}

ALWI void sub_int_tile_init() {}
ALWI void sub_int_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::SubtractIntegers>(first, second, result);
}

ALWI void mul_int_tile_init() {}
ALWI void mul_int_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::MultiplyIntegers>(first, second, result);
}

ALWI void binary_max_int32_tile_init() {}
ALWI void binary_max_int32_tile(uint32_t first, uint32_t second, uint32_t result) {
  compute::combine<vector_unit::MaxOfIntegers>(first, second, result);
}

}  // namespace ckernel
