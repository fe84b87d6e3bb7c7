#include "runtime/ops/catalogue.hpp"

namespace tensim::runtime::detail {

const std::vector<NamedOperation>& named_operations() {
  static const auto all = [] {
    std::vector<NamedOperation> operations;
    for (const auto family : {elementwise_operations, layout_operations, matmul_operations,
                              reduction_operations, softmax_operations}) {
      std::ranges::move(family(), std::back_inserter(operations));
    }
    return operations;
  }();
  return all;
}

}  // namespace tensim::runtime::detail
