#include "runtime/errors.hpp"
#include "runtime/ops/layout/layout.hpp"

namespace tensim::runtime {

Tensor tilize(const Tensor&, std::optional<DataType>, const OpOptions&) {
  throw std::invalid_argument("tilize is not written yet");
}

Tensor untilize(const Tensor&, const OpOptions&) {
  throw std::invalid_argument("untilize is not written yet");
}

}  // namespace tensim::runtime
