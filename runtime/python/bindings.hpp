// What the parts of the Python module share.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "runtime/errors.hpp"
#include "runtime/tensor/tensor.hpp"

namespace tensim::runtime::python {

namespace py = pybind11;
using namespace pybind11::literals;

// A call guard for what may block: other threads run meanwhile, and Ctrl-C interrupts.
class Waiting {
 public:
  Waiting();

 private:
  InterruptCheck check_;
  py::gil_scoped_release released_;
};

using Blocking = py::call_guard<Waiting>;

// Takes an integer or a sequence of them.
Shape shape_from(const py::handle& lengths);
// Takes a CoreCoord or a pair.
CoreCoord core_from(const py::handle& core);
// Says that a negative number is no queue, where pybind11 would say that it has the wrong type.
QueueId queue_from(int64_t queue_id);

void bind_device(py::module_& module);
void bind_tensor(py::module_& module);
void bind_program(py::module_& module);
void bind_operations(py::module_& module);
void bind_cost(py::module_& module);

}  // namespace tensim::runtime::python
