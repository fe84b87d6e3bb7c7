#include "runtime/ops/catalogue.hpp"
#include "runtime/ops/elementwise/elementwise.hpp"

namespace tensim::runtime::detail {
namespace {

NamedOperation unary(std::string_view name, std::string_view doc,
                     Tensor (*function)(const Tensor&, const OpOptions&)) {
  return {
      name, doc, {{"input_tensor"}}, [function](const Arguments& given, const OpOptions& options) {
        return function(given.tensor(0), options);
      }};
}

// ttnn code asks for this, and gets the accurate function all the same.
NamedOperation with_approximate_mode(NamedOperation operation) {
  operation.parameters.push_back({"fast_and_approximate_mode", Parameter::flag, false});
  return operation;
}

// `call` is given the two operands, the second as a tensor or a double.
template <typename Call>
NamedOperation binary(std::string_view name, std::string_view doc, std::vector<Parameter> settings,
                      Call call) {
  settings.insert(settings.begin(),
                  {{"input_tensor_a"}, {"input_tensor_b", Parameter::tensor_or_scalar}});
  return {name, doc, std::move(settings), [call](const Arguments& given, const OpOptions& options) {
            const std::optional<double> scalar = given.get_if<double>(1);
            return scalar ? call(given.tensor(0), *scalar, given, options)
                          : call(given.tensor(0), given.tensor(1), given, options);
          }};
}

template <typename Function>
NamedOperation arithmetic(std::string_view name, std::string_view doc, Function function) {
  return binary(
      name, doc, {{"dtype", Parameter::dtype, None{}}},
      [function](const Tensor& a, const auto& b, const Arguments& given, const OpOptions& options) {
        return function(a, b, given.get_if<DataType>(2), options);
      });
}

NamedOperation division() {
  return binary(
      "div",
      "a / b, for a tensor b, which is broadcast as in NumPy, or a number.\n\n"
      "accurate_mode: x / 0 has the sign of x, whichever the zero.\n"
      "round_mode: None, 'trunc' or 'floor', applied to the float32 quotient.\n"
      "Division by a number is multiplication by its float32 reciprocal.",
      {{"accurate_mode", Parameter::flag, false}, {"round_mode", Parameter::text, None{}}},
      [](const Tensor& a, const auto& b, const Arguments& given, const OpOptions& options) {
        return div(a, b, given.get<bool>(2), given.get_if<std::string>(3).value_or("None"),
                   options);
      });
}

}  // namespace

std::vector<NamedOperation> elementwise_operations() {
  return {
      unary("relu", "max(x, 0).", relu),
      with_approximate_mode(unary("exp", "e to the power x. There is no approximate mode.", exp)),
      unary("reciprocal", "1 / x.", reciprocal),
      unary("sqrt", "The square root.", sqrt),
      with_approximate_mode(
          unary("gelu", "GELU in its erf form. There is no approximate mode.", gelu)),
      unary("trunc", "Rounds towards zero to a whole number.", trunc),
      unary("floor", "Rounds down to a whole number.", floor),
      {"typecast",
       "Converts to another type. Floats become int32 by truncating and saturating, and NaN "
       "becomes 0.",
       {{"input_tensor"}, {"dtype", Parameter::dtype}},
       [](const Arguments& given, const OpOptions& options) {
         return typecast(given.tensor(0), given.get<DataType>(1), options);
       }},
      arithmetic("add",
                 "a + b, for a number or a tensor b, broadcast as in NumPy.\n\ndtype: the "
                 "result's. By default, a's.",
                 [](const auto&... all) { return add(all...); }),
      arithmetic("subtract",
                 "a - b, for a number or a tensor b, broadcast as in NumPy.\n\ndtype: the "
                 "result's. By default, a's.",
                 [](const auto&... all) { return subtract(all...); }),
      arithmetic("multiply",
                 "a * b, for a number or a tensor b, broadcast as in NumPy.\n\ndtype: the "
                 "result's. By default, a's.",
                 [](const auto&... all) { return multiply(all...); }),
      division(),
  };
}

}  // namespace tensim::runtime::detail
