// A Python function for each operation in the catalogue.
#include "runtime/operation/named_operation.hpp"
#include "runtime/python/bindings.hpp"

namespace tensim::runtime::python {
namespace {

using detail::Argument;
using detail::NamedOperation;
using detail::WrongCall;

constexpr const char* kOptionsDoc = R"(

queue_id: the command queue, for every step of the operation.
memory_config: where the output goes. By default, where the first input is.
output_tensor: a tensor of the result's spec, which is written and returned.)";

// The form in which ttnn's matmul takes two of ours.
struct ComputeKernelConfig {
  MathFidelity math_fidelity;
  bool fp32_dest_acc_en;
};

std::optional<int64_t> integer_from(const py::handle& value) {
  if (PyIndex_Check(value.ptr()) == 0) return std::nullopt;
  const auto integer = py::reinterpret_steal<py::object>(PyNumber_Index(value.ptr()));
  int overflow = 0;
  const int64_t result = integer ? PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow) : 0;
  if (integer && overflow == 0) return result;
  PyErr_Clear();
  return std::nullopt;
}

std::optional<Argument> argument_from(const py::handle& value) {
  if (py::isinstance<Tensor>(value)) return value.cast<Tensor>();
  if (value.is_none()) return detail::None{};
  if (py::isinstance<DataType>(value)) return value.cast<DataType>();
  if (py::isinstance<MathFidelity>(value)) return value.cast<MathFidelity>();
  if (py::isinstance<py::str>(value)) return value.cast<std::string>();
  if (py::detail::make_caster<bool> flag; flag.load(value, false)) return static_cast<bool>(flag);
  if (const auto integer = integer_from(value)) return *integer;
  if (py::isinstance<py::list>(value) || py::isinstance<py::tuple>(value)) {
    std::vector<int64_t> integers;
    for (const py::handle item : value) {
      const auto integer = integer_from(item);
      if (!integer) return std::nullopt;
      integers.push_back(*integer);
    }
    return integers;
  }
  const bool is_real = py::isinstance<py::float_>(value) ||
                       py::isinstance(value, py::module_::import("numbers").attr("Real"));
  if (is_real) return static_cast<double>(py::float_(value.cast<py::object>()));
  return std::nullopt;
}

WrongCall wrong_type(const NamedOperation& operation, std::string_view what,
                     const py::handle& value) {
  return WrongCall(
      fmt::format("{}: {} cannot be a {}", operation.name, what, Py_TYPE(value.ptr())->tp_name));
}

// Returns false if the keyword is not one of OpOptions.
bool read_option(const NamedOperation& operation, std::string_view keyword, const py::handle& value,
                 OpOptions& options) {
  const auto read = [&]<typename Type>(std::optional<Type>& option) {
    if (!py::isinstance<Type>(value) && !value.is_none())
      throw wrong_type(operation, keyword, value);
    if (!value.is_none()) option = value.cast<Type>();
  };
  if (keyword == "queue_id") {
    const std::optional<int64_t> queue = integer_from(value);
    if (!queue) throw wrong_type(operation, keyword, value);
    options.queue_id = queue_from(*queue);
  } else if (keyword == "output_tensor") {
    read(options.output_tensor);
  } else if (keyword == "memory_config") {
    read(options.memory_config);
  } else {
    return false;
  }
  return true;
}

py::object call(const NamedOperation& operation, const py::args& args, const py::kwargs& kwargs) {
  const auto convert = [&operation](std::string_view what, const py::handle& value) {
    std::optional<Argument> argument = argument_from(value);
    if (!argument) throw wrong_type(operation, what, value);
    return *std::move(argument);
  };
  std::vector<Argument> positional;
  for (const py::handle value : args) positional.push_back(convert("an argument", value));
  std::vector<std::pair<std::string, Argument>> keywords;
  OpOptions options;
  for (const auto& [key, value] : kwargs) {
    const auto keyword = key.cast<std::string_view>();
    if (read_option(operation, keyword, value, options)) continue;
    if (keyword == "compute_kernel_config" && py::isinstance<ComputeKernelConfig>(value)) {
      const auto config = value.cast<ComputeKernelConfig>();
      keywords.emplace_back("math_fidelity", config.math_fidelity);
      keywords.emplace_back("fp32_dest_acc_en", config.fp32_dest_acc_en);
      continue;
    }
    keywords.emplace_back(keyword, convert(keyword, value));
  }
  Tensor output =
      operation.call(operation.bind(std::move(positional), std::move(keywords)), options);
  if (output == options.output_tensor) return kwargs["output_tensor"];
  return py::cast(std::move(output));
}

// In the form from which inspect.signature reads it, where a default has to be a literal.
std::string doc_of(const NamedOperation& operation) {
  const auto literal = []<typename Type>(const Type& value) -> std::string {
    if constexpr (std::is_enum_v<Type>) {
      return "'" + to_string(value) + "'";
    } else {
      return py::repr(py::cast(value));
    }
  };
  std::string doc = fmt::format("{}(", operation.name);
  for (const detail::Parameter& parameter : operation.parameters) {
    doc += parameter.name;
    if (parameter.default_value) doc += "=" + std::visit(literal, *parameter.default_value);
    doc += ", ";
  }
  return fmt::format("{}*, queue_id=0, memory_config=None, output_tensor=None)\n--\n\n{}{}", doc,
                     operation.doc, kOptionsDoc);
}

void bind_operators(const py::module_& module) {
  const py::object tensor = module.attr("Tensor");
  constexpr std::pair<const char*, const char*> kOperators[] = {
      {"__add__", "add"},      {"__radd__", "add"},      {"__sub__", "subtract"},
      {"__mul__", "multiply"}, {"__rmul__", "multiply"}, {"__truediv__", "div"},
      {"__matmul__", "matmul"}};
  for (const auto& [method, name] : kOperators) {
    tensor.attr(method) =
        py::reinterpret_steal<py::object>(PyInstanceMethod_New(module.attr(name).ptr()));
  }
  tensor.attr("__array_ufunc__") = py::none();  // So that NumPy's scalars leave `2 * x` to us.
}

void bind_ttnn_spellings(py::module_& module) {
  module.attr("sub") = module.attr("subtract");
  module.attr("mul") = module.attr("multiply");
  module.attr("divide") = module.attr("div");
  py::class_<ComputeKernelConfig>(
      module, "WormholeComputeKernelConfig",
      "For matmul's compute_kernel_config, on either chip. The last two "
      "arguments have no effect.")
      .def(py::init([](MathFidelity fidelity, bool fp32_dest_acc_en, bool, bool) {
             return ComputeKernelConfig{fidelity, fp32_dest_acc_en};
           }),
           py::kw_only(), "math_fidelity"_a, "fp32_dest_acc_en"_a = false,
           "math_approx_mode"_a = false, "packer_l1_acc"_a = false);
  module.attr("BlackholeComputeKernelConfig") = module.attr("WormholeComputeKernelConfig");
}

}  // namespace

void bind_operations(py::module_& module) {
  py::options options;
  options.disable_function_signatures();
  for (const NamedOperation& operation : detail::named_operations()) {
    module.def(
        std::string(operation.name).c_str(),
        [&operation](const py::args& args, const py::kwargs& kwargs) {
          return call(operation, args, kwargs);
        },
        doc_of(operation).c_str());
  }
  bind_operators(module);
  bind_ttnn_spellings(module);
}

}  // namespace tensim::runtime::python
