// Operations that move values. They change none, unless the dtype changes or is a block float.
#pragma once

#include "runtime/operation/op_options.hpp"

namespace tensim::runtime {

// From row-major layout. `dtype` is by default the input's.
Tensor tilize(const Tensor& input, std::optional<DataType> dtype = {},
              const OpOptions& options = {});
// From tile layout. Block floats become bfloat16.
Tensor untilize(const Tensor& input, const OpOptions& options = {});
// Swaps two dimensions, in either layout.
Tensor transpose(const Tensor& input, int64_t dim0 = -2, int64_t dim1 = -1,
                 const OpOptions& options = {});

}  // namespace tensim::runtime
