// What the programs of reductions and of softmax share. Internal.
#pragma once

#include "llk/kernels/reduction/plan.h"
#include "runtime/operation/device_operation.hpp"

namespace tensim::runtime::detail {

// Bit i stands for the dimension that is i places before the last.
using AxisMask = uint32_t;

AxisMask mask_of_dim(const Shape& shape, int64_t dim);

// The lines of the whole tensor, each read once.
kernels::reduction::Lines lines_of(const TensorSpec& spec, AxisMask reduced);

struct LineTensors {
  const Tensor& input;
};

struct LineProgram {
  struct shared_variables_t {
    KernelHandle reader;
    KernelHandle writer;
  };

  static void override_runtime_arguments(CachedProgram<shared_variables_t>& cached,
                                         const auto& /*attributes*/, const LineTensors& tensors,
                                         const Tensor& output) {
    auto& [program, kernels] = cached;
    program.set_common_runtime_args(kernels.reader, tensors.input.location());
    program.set_common_runtime_args(kernels.writer, output.location());
  }
};

}  // namespace tensim::runtime::detail
