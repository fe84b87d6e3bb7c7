// Operations that move values and do not change them.
#pragma once

#include "runtime/operation/op_options.hpp"

namespace tensim::runtime {

Tensor tilize(const Tensor& input, std::optional<DataType> dtype = {},
              const OpOptions& options = {});
Tensor untilize(const Tensor& input, const OpOptions& options = {});

}  // namespace tensim::runtime
