#include "runtime/ops/catalogue.hpp"

namespace tensim::runtime::detail {

std::vector<NamedOperation> matmul_operations() { return {}; }

}  // namespace tensim::runtime::detail
