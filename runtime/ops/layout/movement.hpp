// The programs of the layout operations, which all have the same reader and writer. Internal.
#pragma once

#include "llk/kernels/layout/arguments.h"
#include "runtime/operation/device_operation.hpp"

namespace tensim::runtime::detail {

// Two axes, counted from 0, the lower first. If they are the same, nothing is swapped.
struct AxisSwap {
  unsigned first = 0;
  unsigned second = 0;

  Shape applied_to(const Shape& shape) const;
};

struct Mover {
  KernelHandle kernel;
  layout::MoverArguments arguments;
};

struct Movers {
  Mover reader;
  Mover writer;
};

// Between the two layouts, in either direction. The swap is of axes before the last.
CachedProgram<Movers> create_layout_change(const Tensor& input, const Tensor& output,
                                           AxisSwap swap);
// The swap is of axes that number pages, or in tile layout of the last two.
CachedProgram<Movers> create_page_shuffle(const Tensor& input, const Tensor& output, AxisSwap swap);

void set_addresses(CachedProgram<Movers>& cached, const Tensor& input, const Tensor& output);

// What the layout operations' structs have in common.
template <auto kCreate>
struct Movement {
  struct operation_attributes_t {
    DataType dtype;
    AxisSwap swap;
  };
  struct tensor_args_t {
    const Tensor& input;
  };
  using spec_return_value_t = TensorSpec;
  using tensor_return_value_t = Tensor;

  struct Interleaved {
    using shared_variables_t = Movers;

    static CachedProgram<Movers> create(const operation_attributes_t& attributes,
                                        const tensor_args_t& tensors, const Tensor& output) {
      return kCreate(tensors.input, output, attributes.swap);
    }
    static void override_runtime_arguments(CachedProgram<Movers>& cached,
                                           const operation_attributes_t& /*attributes*/,
                                           const tensor_args_t& tensors, const Tensor& output) {
      set_addresses(cached, tensors.input, output);
    }
  };
  using program_factory_t = std::variant<Interleaved>;
};

}  // namespace tensim::runtime::detail
