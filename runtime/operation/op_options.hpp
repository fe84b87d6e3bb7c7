#pragma once

#include "runtime/tensor/tensor.hpp"

namespace tensim::runtime {

// What every operation takes, as its last parameter.
struct OpOptions {
  QueueId queue_id = 0;
  std::optional<MemoryConfig> memory_config = {};  // The output's. By default, the first input's.
  std::optional<Tensor> output_tensor = {};        // Is written and returned.
};

}  // namespace tensim::runtime
