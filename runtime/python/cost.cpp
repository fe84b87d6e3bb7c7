// The cost interface.
#include "runtime/cost/op_cost.hpp"
#include "runtime/python/bindings.hpp"

namespace tensim::runtime::python {
namespace {

constexpr const char* kQueryDoc = R"(

op: an operation, its name, or any function of tensors that returns one.
args, kwargs: its arguments, with a TensorSpec (or a Tensor, for its spec) for each tensor.
chip, grid: as for open_device.
device: an open device, whose chip, grid and queues are meant.)";

std::optional<TensorSpec> spec_of(const py::handle& value) {
  if (py::isinstance<TensorSpec>(value)) return value.cast<TensorSpec>();
  if (py::isinstance<Tensor>(value)) return value.cast<Tensor>().spec();
  return std::nullopt;
}

DeviceOptions take_device_options(py::kwargs& kwargs) {
  const auto take = [&kwargs](const char* name) { return kwargs.attr("pop")(name, py::none()); };
  DeviceOptions options{.num_command_queues = 2};
  if (const py::object device = take("device"); !device.is_none()) {
    options = device.cast<Device>().options();
  }
  if (const py::object chip = take("chip"); !chip.is_none()) {
    options.chip = chip.cast<std::filesystem::path>();
  }
  if (const py::object grid = take("grid"); !grid.is_none()) options.grid = core_from(grid);
  return options;
}

Tensor call_with(const py::object& op, const py::args& args, const py::kwargs& kwargs,
                 const std::vector<Tensor>& inputs) try {
  auto next = inputs.begin();
  const auto filled = [&next](const py::handle& value) {
    return spec_of(value) ? py::cast(*next++) : value.cast<py::object>();
  };
  py::list positional;
  for (const py::handle value : args) positional.append(filled(value));
  py::dict keywords;
  for (const auto& [name, value] : kwargs) keywords[name] = filled(value);
  const py::object output = op(*positional, **keywords);
  if (!py::isinstance<Tensor>(output)) throw py::type_error("the function must return a Tensor");
  return output.cast<Tensor>();
} catch (const py::error_already_set& error) {
  if (error.matches(PyExc_ValueError)) throw std::invalid_argument(py::str(error.value()));
  if (error.matches(PyExc_MemoryError)) throw OutOfMemory(py::str(error.value()));
  throw;
}

template <typename Answer>
void bind_question(py::module_& module, const char* name, Answer (*ask)(const OpQuery&),
                   const char* doc) {
  const auto function = [ask](py::object op, const py::args& args, py::kwargs kwargs) {
    if (py::isinstance<py::str>(op)) {
      const std::string wanted = py::str(op);
      op = py::getattr(py::module_::import("tensim"), op, py::none());
      require(!op.is_none(), "there is no operation called '{}'", wanted);
    }
    OpQuery query{take_device_options(kwargs), {}, [&](const std::vector<Tensor>& inputs) {
                    const py::gil_scoped_acquire acquired;
                    return call_with(op, args, kwargs, inputs);
                  }};
    for (const py::handle value : py::list(args) + py::list(kwargs.attr("values")())) {
      if (const auto spec = spec_of(value)) query.inputs.push_back(*spec);
    }
    const Waiting waiting;
    return ask(query);
  };
  module.def(name, function,
             fmt::format("{}(op, /, *args, chip='blackhole', grid=None, device=None, **kwargs)\n"
                         "--\n\n{}{}",
                         name, doc, kQueryDoc)
                 .c_str());
}

}  // namespace

void bind_cost(py::module_& module) {
  py::class_<OpLegality>(module, "OpLegality", "True if the operation can run.")
      .def_readonly("legal", &OpLegality::legal)
      .def_readonly("reason", &OpLegality::reason, "What running it would raise.")
      .def_readonly("output", &OpLegality::output, "The result's spec, if it is legal.")
      .def("__bool__", [](const OpLegality& answer) { return answer.legal; })
      .def("__repr__", [](const OpLegality& answer) {
        return answer ? "<legal>" : "<illegal: " + answer.reason + ">";
      });
  py::class_<OpL1Usage>(module, "OpL1Usage", "Bytes in each core's L1, beyond the inputs.")
      .def_readonly("circular_buffers", &OpL1Usage::circular_buffers)
      .def_readonly("tensors", &OpL1Usage::tensors)
      .def_readonly("peak", &OpL1Usage::peak)
      .def_readonly("output", &OpL1Usage::output)
      .def("__repr__", [](const OpL1Usage& usage) {
        return fmt::format("OpL1Usage(circular_buffers={}, tensors={}, peak={}, output={})",
                           usage.circular_buffers, usage.tensors, usage.peak, usage.output);
      });

  py::options options;
  options.disable_function_signatures();
  bind_question(module, "is_op_legal", is_op_legal, "Whether it can run, and if not, why.");
  bind_question(module, "get_op_l1_usage", get_op_l1_usage, "The L1 that it allocates.");
  bind_question(module, "get_op_perf_cycles", get_op_perf_cycles,
                "The cycles that it takes, by simulating it. The answer is cached.");
}

}  // namespace tensim::runtime::python
