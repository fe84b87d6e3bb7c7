// Sums and maxima. docs/operations/reduction.md gives their error bounds.
#pragma once

#include "runtime/operation/op_options.hpp"

namespace tensim::runtime {

// One dimension, several, or by default all. Negative ones count from the end.
struct ReducedDims {
  ReducedDims() = default;
  ReducedDims(std::nullopt_t /*all*/) {}
  ReducedDims(int64_t dim) : dims{dim} {}
  ReducedDims(std::initializer_list<int64_t> several) : dims(several) {}
  ReducedDims(std::vector<int64_t> several) : dims(std::move(several)) {}

  std::vector<int64_t> dims;  // Empty for all, as in ttnn.
};

// The result has the input's type. With `keepdim`, the reduced dimensions stay, with length 1.
Tensor sum(const Tensor& input, const ReducedDims& dim = {}, bool keepdim = false,
           const OpOptions& options = {});
Tensor max(const Tensor& input, const ReducedDims& dim = {}, bool keepdim = false,
           const OpOptions& options = {});

}  // namespace tensim::runtime
