// The program of a matrix product. Internal.
#pragma once

#include "runtime/operation/device_operation.hpp"

namespace tensim::runtime::detail {

struct MatmulAttributes {
  bool transpose_b;
  DataType dtype;
  MathFidelity math_fidelity;
  bool fp32_dest_acc_en;
};

struct MatmulOperands {
  const Tensor& a;
  const Tensor& b;
};

struct MatmulProgram {
  struct shared_variables_t {
    KernelHandle reader;
    KernelHandle writer;
    bool reader_feeds_b;
  };

  static CachedProgram<shared_variables_t> create(const MatmulAttributes& attributes,
                                                  const MatmulOperands& operands,
                                                  const Tensor& output);
  static void override_runtime_arguments(CachedProgram<shared_variables_t>& cached,
                                         const MatmulAttributes& attributes,
                                         const MatmulOperands& operands, const Tensor& output);
};

}  // namespace tensim::runtime::detail
