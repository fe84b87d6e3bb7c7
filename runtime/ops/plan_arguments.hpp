// The host's side of llk/kernels/common/plan_argument.h. Internal.
#pragma once

#include <bit>

#include "runtime/tensor/tensor.hpp"

namespace tensim::runtime::detail {

template <typename Plan>
RuntimeArgs arguments_of(const Plan& plan) {
  const auto words = std::bit_cast<std::array<uint32_t, sizeof(Plan) / sizeof(uint32_t)>>(plan);
  return {words.begin(), words.end()};
}

// The L1 that a program with these tensors may plan its circular buffers in. Its plan depends only
// on their specs, so it leaves room for other tensors too.
inline uint64_t circular_buffer_budget(const Device& device,
                                       std::initializer_list<TensorSpec> specs) {
  const uint64_t capacity = device.memory_usage(BufferType::l1).capacity;
  const CoreCoord grid = device.compute_with_storage_grid_size();
  const uint64_t banks = uint64_t{grid.x} * grid.y;
  uint64_t taken = 0;
  for (const TensorSpec& spec : specs) {
    if (spec.memory_config != L1_MEMORY_CONFIG) continue;
    taken += (spec.page_count() + banks - 1) / banks * spec.page_bytes();
  }
  return (capacity - std::min(taken, capacity)) / 2;
}

}  // namespace tensim::runtime::detail
