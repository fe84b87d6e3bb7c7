// The one device operation behind all the element-wise functions. Internal.
#pragma once

#include "llk/kernels/elementwise/arguments.h"
#include "runtime/operation/device_operation.hpp"

namespace tensim::runtime::detail {

struct Elementwise {
  struct operation_attributes_t {
    std::string_view name;
    elementwise::Operation operation;
    DataType dtype;  // The result's.
    elementwise::Rounding rounding = elementwise::Rounding::none;
    double scalar = 0;  // Stands in for a second tensor.
  };
  struct tensor_args_t {
    const Tensor& first;
    std::optional<Tensor> second;
  };
  using spec_return_value_t = TensorSpec;
  using tensor_return_value_t = Tensor;

  struct Interleaved {
    struct shared_variables_t {
      KernelHandle reader;
      KernelHandle compute;
      KernelHandle writer;
      elementwise::PairReaderArguments walk;
      elementwise::ComputeArguments job;
    };

    static CachedProgram<shared_variables_t> create(const operation_attributes_t& attributes,
                                                    const tensor_args_t& tensors,
                                                    const Tensor& output);
    static void override_runtime_arguments(CachedProgram<shared_variables_t>& cached,
                                           const operation_attributes_t& attributes,
                                           const tensor_args_t& tensors, const Tensor& output);
  };
  using program_factory_t = std::variant<Interleaved>;

  // An operand with the result's shape has each page read once, by the core that then writes it.
  static constexpr bool in_place = true;

  static std::string_view name(const operation_attributes_t& attributes) { return attributes.name; }

  // One program serves every scalar.
  static auto program_key(const operation_attributes_t& attributes) {
    return std::tie(attributes.name, attributes.operation, attributes.dtype, attributes.rounding);
  }

  static void validate_on_program_cache_miss(const operation_attributes_t& attributes,
                                             const tensor_args_t& tensors);
  static void validate_on_program_cache_hit(const operation_attributes_t& attributes,
                                            const tensor_args_t& tensors);
  static TensorSpec compute_output_specs(const operation_attributes_t& attributes,
                                         const tensor_args_t& tensors);
};

}  // namespace tensim::runtime::detail
