// Operations by name, with arguments whose types are known only at run time: what Python and
// `tensim query` call. Internal.
#pragma once

#include <variant>

#include "runtime/operation/op_options.hpp"

namespace tensim::runtime::detail {

using None = std::monostate;
using Argument = std::variant<None, bool, int64_t, double, std::string, std::vector<int64_t>,
                              Tensor, DataType, MathFidelity>;

// An argument is missing, unknown or of the wrong kind.
class WrongCall : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

struct Parameter {
  // After binding, the argument holds the type in the comment; or None, if that is its default.
  enum Kind : uint8_t {
    tensor,
    tensor_or_scalar,  // Tensor or double
    flag,              // bool
    integer,           // int64_t
    integers,          // std::vector<int64_t>, also for a single one
    text,              // std::string
    dtype,             // DataType
    math_fidelity,     // MathFidelity
  };

  std::string_view name;
  Kind kind = tensor;
  std::optional<Argument> default_value = {};
};

// One for each parameter, in their order.
struct Arguments : std::vector<Argument> {
  template <typename Type>
  const Type& get(size_t index) const {
    return std::get<Type>(at(index));
  }
  // Empty if it holds another type.
  template <typename Type>
  std::optional<Type> get_if(size_t index) const {
    const Type* held = std::get_if<Type>(&at(index));
    return held == nullptr ? std::nullopt : std::optional(*held);
  }
  const Tensor& tensor(size_t index) const { return get<Tensor>(index); }
};

struct NamedOperation {
  std::string_view name;
  std::string_view doc;
  std::vector<Parameter> parameters;
  std::function<Tensor(const Arguments&, const OpOptions&)> call;

  // Throws WrongCall.
  Arguments bind(std::vector<Argument> positional,
                 std::vector<std::pair<std::string, Argument>> keywords) const;
};

// In any letter case. These throw std::invalid_argument, which lists the names.
DataType dtype_named(std::string_view name);
MathFidelity math_fidelity_named(std::string_view name);

// Defined in runtime/ops/catalogue.cpp.
const std::vector<NamedOperation>& named_operations();

}  // namespace tensim::runtime::detail
