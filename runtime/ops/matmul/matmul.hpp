// Matrix products. docs/operations/matmul.md gives their error bounds.
#pragma once

#include "runtime/operation/op_options.hpp"

namespace tensim::runtime {

struct MatmulConfig {
  bool transpose_a = false;
  bool transpose_b = false;
  std::optional<DataType> dtype = {};  // By default, that of `a`.
  MathFidelity math_fidelity = MathFidelity::HiFi4;
  bool fp32_dest_acc_en = true;
};

// The dimensions before the last two are batches, and broadcast as in NumPy.
Tensor matmul(const Tensor& a, const Tensor& b, const MatmulConfig& config = {},
              const OpOptions& options = {});

}  // namespace tensim::runtime
