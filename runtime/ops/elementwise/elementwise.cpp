#include "runtime/ops/elementwise/elementwise.hpp"

#include "runtime/ops/elementwise/elementwise_operation.hpp"
#include "runtime/ops/on_tiles.hpp"

namespace tensim::runtime {
namespace {

using detail::Elementwise;
using elementwise::Operation;
using elementwise::Rounding;
using Attributes = Elementwise::operation_attributes_t;

Tensor on_each(const Attributes& attributes, const Tensor& input, const OpOptions& options) {
  const auto compute = [&](const OpOptions& last, const Tensor& tiles) {
    return run_operation<Elementwise>(attributes, {tiles, std::nullopt}, last);
  };
  return run_on_tiles(attributes.name, options, compute, input);
}

Tensor on_pairs(const Attributes& attributes, const Tensor& a, const Tensor& b,
                const OpOptions& options) {
  const auto compute = [&](const OpOptions& last, const Tensor& first, const Tensor& second) {
    return run_operation<Elementwise>(attributes, {first, second}, last);
  };
  return run_on_tiles(attributes.name, options, compute, a, b);
}

Rounding rounding_named(std::string_view round_mode) {
  if (round_mode == "trunc") return Rounding::trunc;
  if (round_mode == "floor") return Rounding::floor;
  require(round_mode == "None", "div: round_mode is None, 'trunc' or 'floor', not '{}'",
          round_mode);
  return Rounding::none;
}

}  // namespace

Tensor relu(const Tensor& input, const OpOptions& options) {
  return on_each({"relu", Operation::relu, input.dtype()}, input, options);
}

Tensor exp(const Tensor& input, const OpOptions& options) {
  return on_each({"exp", Operation::exp, input.dtype()}, input, options);
}

Tensor reciprocal(const Tensor& input, const OpOptions& options) {
  return on_each({"reciprocal", Operation::reciprocal, input.dtype()}, input, options);
}

Tensor sqrt(const Tensor& input, const OpOptions& options) {
  return on_each({"sqrt", Operation::sqrt, input.dtype()}, input, options);
}

Tensor gelu(const Tensor& input, const OpOptions& options) {
  return on_each({"gelu", Operation::gelu, input.dtype()}, input, options);
}

Tensor trunc(const Tensor& input, const OpOptions& options) {
  return on_each({"trunc", Operation::trunc, input.dtype()}, input, options);
}

Tensor floor(const Tensor& input, const OpOptions& options) {
  return on_each({"floor", Operation::floor, input.dtype()}, input, options);
}

Tensor typecast(const Tensor& input, DataType dtype, const OpOptions& options) {
  return on_each({"typecast", Operation::cast, dtype}, input, options);
}

Tensor add(const Tensor& a, const Tensor& b, std::optional<DataType> dtype,
           const OpOptions& options) {
  return on_pairs({"add", Operation::add, dtype.value_or(a.dtype())}, a, b, options);
}

Tensor add(const Tensor& a, double b, std::optional<DataType> dtype, const OpOptions& options) {
  return on_each({"add", Operation::add, dtype.value_or(a.dtype()), Rounding::none, b}, a, options);
}

Tensor subtract(const Tensor& a, const Tensor& b, std::optional<DataType> dtype,
                const OpOptions& options) {
  return on_pairs({"subtract", Operation::subtract, dtype.value_or(a.dtype())}, a, b, options);
}

Tensor subtract(const Tensor& a, double b, std::optional<DataType> dtype,
                const OpOptions& options) {
  return on_each({"subtract", Operation::subtract, dtype.value_or(a.dtype()), Rounding::none, b}, a,
                 options);
}

Tensor multiply(const Tensor& a, const Tensor& b, std::optional<DataType> dtype,
                const OpOptions& options) {
  return on_pairs({"multiply", Operation::multiply, dtype.value_or(a.dtype())}, a, b, options);
}

Tensor multiply(const Tensor& a, double b, std::optional<DataType> dtype,
                const OpOptions& options) {
  return on_each({"multiply", Operation::multiply, dtype.value_or(a.dtype()), Rounding::none, b}, a,
                 options);
}

Tensor div(const Tensor& a, const Tensor& b, bool accurate_mode, std::string_view round_mode,
           const OpOptions& options) {
  const Operation operation =
      accurate_mode ? Operation::divide_by_unsigned_zero : Operation::divide;
  return on_pairs({"div", operation, a.dtype(), rounding_named(round_mode)}, a, b, options);
}

Tensor div(const Tensor& a, double b, bool /*accurate_mode*/, std::string_view round_mode,
           const OpOptions& options) {
  return on_each({"div", Operation::divide, a.dtype(), rounding_named(round_mode), b}, a, options);
}

}  // namespace tensim::runtime
