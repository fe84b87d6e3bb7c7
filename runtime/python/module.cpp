#include "runtime/operation/named_operation.hpp"
#include "runtime/python/bindings.hpp"

namespace tensim::runtime::python {
namespace {

void check_signals() {
  const py::gil_scoped_acquire acquired;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

const char* kind_name(DeviceError::Kind kind) {
  constexpr std::array kNames = {"hang", "undefined", "not-modelled", "race", "host"};
  return kNames.at(static_cast<size_t>(kind));
}

void bind_errors(py::module_& module) {
  // As a ttnn user expects, `except RuntimeError` catches these two.
  const py::tuple memory_bases =
      py::make_tuple(py::handle(PyExc_MemoryError), py::handle(PyExc_RuntimeError));
  py::register_exception<OutOfMemory>(module, "OutOfMemoryError", memory_bases).doc() =
      "DRAM or L1 cannot hold a tensor or circular buffers. Nothing was enqueued.";
  static py::handle device_error =
      py::exception<DeviceError>(module, "DeviceError", PyExc_RuntimeError).release();
  device_error.doc() =
      "Queued work went wrong. `kind` is 'hang', 'undefined', 'not-modelled', 'race' or 'host'.";
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const detail::WrongCall& error) {
      PyErr_SetString(PyExc_TypeError, error.what());
    } catch (const DeviceError& error) {
      const py::object exception = device_error(error.what());
      exception.attr("kind") = kind_name(error.kind);
      PyErr_SetObject(device_error.ptr(), exception.ptr());
    }
  });
}

}  // namespace

Waiting::Waiting() : check_(check_signals) {}

Shape shape_from(const py::handle& lengths) {
  std::vector<int64_t> values;
  const py::object index = py::module_::import("operator").attr("index");
  for (const py::handle length : py::isinstance<py::iterable>(lengths) ? lengths.cast<py::object>()
                                                                       : py::make_tuple(lengths)) {
    const py::object value = index(length);
    require(value <= py::int_(INT64_MAX) && value >= py::int_(INT64_MIN),
            "a length is out of range");
    values.push_back(value.cast<int64_t>());
  }
  return Shape(values);
}

CoreCoord core_from(const py::handle& core) try {
  if (py::isinstance<CoreCoord>(core)) return core.cast<CoreCoord>();
  const auto [x, y] = core.cast<std::pair<uint32_t, uint32_t>>();
  return {x, y};
} catch (const py::cast_error&) {
  throw std::invalid_argument(std::string(py::repr(core)) + " is not a pair of coordinates");
}

QueueId queue_from(int64_t queue_id) {
  require(queue_id >= 0 && queue_id <= UINT32_MAX, "there is no queue {}", queue_id);
  return static_cast<QueueId>(queue_id);
}

PYBIND11_MODULE(tensim, module) {
  module.doc() = "Tensors and operations in the manner of ttnn, on a simulated Tenstorrent chip.";
  bind_errors(module);
  bind_device(module);
  bind_tensor(module);
  bind_program(module);
  bind_operations(module);
  bind_cost(module);
}

}  // namespace tensim::runtime::python
