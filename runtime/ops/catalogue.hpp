// Each family lists its operations for Python and `tensim query`. Internal.
#pragma once

#include "runtime/operation/named_operation.hpp"

namespace tensim::runtime::detail {

std::vector<NamedOperation> elementwise_operations();
std::vector<NamedOperation> layout_operations();
std::vector<NamedOperation> matmul_operations();
std::vector<NamedOperation> reduction_operations();
std::vector<NamedOperation> softmax_operations();

}  // namespace tensim::runtime::detail
