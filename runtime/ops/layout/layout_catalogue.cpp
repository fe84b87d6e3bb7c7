#include "runtime/ops/catalogue.hpp"

namespace tensim::runtime::detail {

std::vector<NamedOperation> layout_operations() { return {}; }

}  // namespace tensim::runtime::detail
