// Runs the functions of sfpu/ on the math thread. They set up all that they need, so the inits that
// tt-metal's kernels call are empty, and the init of a matrix operation stays in force.
#pragma once

#include "compute_kernel_api/common.h"
#include "sfpu/tiles.h"

namespace ckernel::compute {

template <template <bool> class F>
ALWI void apply(uint32_t dst_index) {
  if constexpr (kOnMath) vector_unit::apply<F, kWideDest>({dst_index});
}

template <template <bool> class F>
ALWI void combine(uint32_t first, uint32_t second, uint32_t result) {
  if constexpr (kOnMath) vector_unit::combine<F, kWideDest>({first}, second, result);
}

template <template <bool> class F>
ALWI void combine_with_scalar(uint32_t dst_index, uint32_t scalar) {
  if constexpr (kOnMath) vector_unit::combine_with_scalar<F, kWideDest>({dst_index}, scalar);
}

}  // namespace ckernel::compute
