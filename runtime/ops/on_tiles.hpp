// Lets an operation that computes on tiles take row-major tensors.
#pragma once

#include "runtime/operation/device_operation.hpp"
#include "runtime/ops/layout/layout.hpp"

namespace tensim::runtime {

// Returns `compute(options, inputs...)`, with the inputs tilized as needed. If the first was
// row-major, so is the result, unless it is a block float or output_tensor says otherwise.
template <typename Compute, std::same_as<Tensor>... Others>
Tensor run_on_tiles(std::string_view name, const OpOptions& options, const Compute& compute,
                    const Tensor& first, const Others&... others) {
  return run_composite(name, first.device(), options, [&] {
    const OpOptions step{options.queue_id};
    const auto tiled = [&](const Tensor& input) {
      require(input.device() == first.device(), "the tensors are on different devices");
      return input.layout() == Layout::tile ? input : tilize(input, {}, step);
    };
    // Braces fix the order of the steps.
    const std::array inputs{tiled(first), tiled(others)...};
    const auto compute_with = [&](const OpOptions& last) {
      return std::apply([&](const auto&... input) { return compute(last, input...); }, inputs);
    };
    if (options.output_tensor.value_or(first).layout() == Layout::tile)
      return compute_with(options);
    Tensor result = compute_with({options.queue_id, detail::output_memory(options, first)});
    if (!is_block_float(result.dtype())) return untilize(result, options);
    require(!options.output_tensor, "the result is {}, and output_tensor is not", result.spec());
    return result;
  });
}

}  // namespace tensim::runtime
