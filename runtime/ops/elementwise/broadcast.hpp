// NumPy's broadcasting, for tensors in tile layout. Internal.
#pragma once

#include "llk/kernels/elementwise/arguments.h"
#include "runtime/tensor/tensor_spec.hpp"

namespace tensim::runtime::detail {

// Throws if the shapes do not go together.
Shape broadcast_shape(const Shape& first, const Shape& second);

// The kRepeat flags by which each data tile of an operand must be filled out.
uint32_t repeats_within_tiles(const Shape& operand, const Shape& result);

// Which data tiles of the operands make each of the result's. The buffers are left blank.
elementwise::PairReaderArguments walk_over(const Shape& first, const Shape& second);

}  // namespace tensim::runtime::detail
