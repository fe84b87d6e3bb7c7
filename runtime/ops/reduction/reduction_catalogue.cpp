#include "runtime/ops/catalogue.hpp"

namespace tensim::runtime::detail {

std::vector<NamedOperation> reduction_operations() { return {}; }

}  // namespace tensim::runtime::detail
