#include "runtime/operation/named_operation.hpp"

#include <algorithm>

#include "runtime/errors.hpp"
#include "sim/input/text.hpp"

namespace tensim::runtime::detail {
namespace {

template <typename Enum>
Enum value_named(std::string_view name, Enum last) {
  std::vector<std::string> names;
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    names.push_back(to_string(static_cast<Enum>(value)));
    if (lower_case(names.back()) == lower_case(name)) return static_cast<Enum>(value);
  }
  throw std::invalid_argument(fmt::format("'{}' is not one of {}", name, fmt::join(names, ", ")));
}

template <typename... Types>
bool holds(const Argument& argument) {
  return (std::holds_alternative<Types>(argument) || ...);
}

// Returns what the parameter wants if the argument cannot be made into that, or else null.
const char* convert(Argument& argument, Parameter::Kind kind) {
  const auto* integer = std::get_if<int64_t>(&argument);
  const auto* text = std::get_if<std::string>(&argument);
  switch (kind) {
    case Parameter::tensor: return holds<Tensor>(argument) ? nullptr : "a tensor";
    case Parameter::tensor_or_scalar:
      if (integer != nullptr) argument = static_cast<double>(*integer);
      return holds<Tensor, double>(argument) ? nullptr : "a tensor or a number";
    case Parameter::flag: return holds<bool>(argument) ? nullptr : "true or false";
    case Parameter::integer: return integer != nullptr ? nullptr : "an integer";
    case Parameter::integers:
      if (integer != nullptr) argument = std::vector{*integer};
      return holds<std::vector<int64_t>>(argument) ? nullptr : "an integer or a list of them";
    case Parameter::text: return text != nullptr ? nullptr : "a string";
    case Parameter::dtype:
      if (text != nullptr) argument = dtype_named(*text);
      return holds<DataType>(argument) ? nullptr : "a data type";
    case Parameter::math_fidelity:
      if (text != nullptr) argument = math_fidelity_named(*text);
      return holds<MathFidelity>(argument) ? nullptr : "a math fidelity";
  }
  return nullptr;
}

}  // namespace

DataType dtype_named(std::string_view name) { return value_named(name, DataType::int32); }

MathFidelity math_fidelity_named(std::string_view name) {
  return value_named(name, MathFidelity::HiFi4);
}

Arguments NamedOperation::bind(std::vector<Argument> positional,
                               std::vector<std::pair<std::string, Argument>> keywords) const {
  const auto refuse = [this](const std::string& problem) {
    return WrongCall(fmt::format("{}: {}", name, problem));
  };
  if (positional.size() > parameters.size()) {
    throw refuse(fmt::format("{} arguments are given by position, and it takes at most {}",
                             positional.size(), parameters.size()));
  }
  std::vector<std::optional<Argument>> given(parameters.size());
  std::ranges::move(positional, given.begin());
  for (std::pair<std::string, Argument>& named : keywords) {
    const std::string& keyword = named.first;
    const size_t index =
        std::ranges::find(parameters, keyword, &Parameter::name) - parameters.begin();
    if (index == parameters.size())
      throw refuse(fmt::format("there is no parameter '{}'", keyword));
    if (given[index]) throw refuse(fmt::format("'{}' is given twice", keyword));
    given[index] = std::move(named.second);
  }

  Arguments arguments;
  arguments.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    std::optional<Argument>& argument = given[arguments.size()];
    const std::optional<Argument>& fallback = parameter.default_value;
    if (!argument && !fallback) throw refuse(fmt::format("'{}' is missing", parameter.name));
    if (!argument) argument = fallback;
    arguments.push_back(std::move(*argument));
    if (holds<None>(arguments.back()) && fallback && holds<None>(*fallback)) continue;
    if (const char* wanted = convert(arguments.back(), parameter.kind)) {
      throw refuse(fmt::format("'{}' must be {}", parameter.name, wanted));
    }
  }
  return arguments;
}

}  // namespace tensim::runtime::detail
