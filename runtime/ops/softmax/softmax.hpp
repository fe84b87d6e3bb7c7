#pragma once

#include "runtime/operation/op_options.hpp"

namespace tensim::runtime {

// e^(x - max) / sum(e^(x - max)) along one dimension, computed in float32. An entry of -infinity
// gives zero. docs/operations/softmax.md gives the error bound.
Tensor softmax(const Tensor& input, int64_t dim = -1, const OpOptions& options = {});

}  // namespace tensim::runtime
