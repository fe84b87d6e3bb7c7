#include "runtime/ops/catalogue.hpp"

namespace tensim::runtime::detail {

std::vector<NamedOperation> softmax_operations() { return {}; }

}  // namespace tensim::runtime::detail
