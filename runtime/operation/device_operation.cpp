#include "runtime/operation/device_operation.hpp"

namespace tensim::runtime::detail {

MemoryConfig output_memory(const OpOptions& options, const Tensor& first_input) {
  if (!options.output_tensor) return options.memory_config.value_or(first_input.memory_config());
  const MemoryConfig memory = options.output_tensor->memory_config();
  require(options.memory_config.value_or(memory) == memory,
          "memory_config disagrees with output_tensor, which is in {}", memory);
  return memory;
}

Tensor create_outputs(const Submission& submission, TensorSpec spec, MemoryConfig memory,
                      const OpOptions& options) {
  spec.memory_config = memory;
  if (!options.output_tensor) return submission.allocate(spec);
  const Tensor& given = *options.output_tensor;
  submission.admit(given);
  require(given.spec() == spec, "the result is {}, but output_tensor is {}", spec, given.spec());
  return given;
}

}  // namespace tensim::runtime::detail
