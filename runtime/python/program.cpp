// Custom programs.
#include "runtime/python/bindings.hpp"

namespace tensim::runtime::python {
namespace {

CoreSet cores_from(const py::object& cores) {
  if (py::isinstance<CoreRange>(cores)) return cores.cast<CoreRange>();
  std::vector<CoreCoord> listed;
  for (const py::handle item : cores) {
    if (!py::isinstance<py::iterable>(item)) return core_from(cores);
    listed.push_back(core_from(item));
  }
  return listed;
}

// A negative number is given in two's complement, and a float as the bits of a float32.
RuntimeArgs words_from(const py::iterable& values) {
  RuntimeArgs words;
  for (const py::handle value : values) {
    if (PyIndex_Check(value.ptr()) == 0) {
      const auto real = static_cast<double>(py::float_(value.attr("__float__")()));
      words.push_back(std::bit_cast<uint32_t>(static_cast<float>(real)));
      continue;
    }
    const py::int_ integer = value.attr("__index__")();
    require(integer >= py::int_(INT32_MIN) && integer <= py::int_(UINT32_MAX),
            "{} does not fit a 32-bit argument", std::string(py::repr(integer)));
    words.push_back(static_cast<uint32_t>(integer.cast<int64_t>()));
  }
  return words;
}

uint32_t create_kernel(Program& program, const std::filesystem::path& source,
                       const py::object& cores, KernelRole role, const py::iterable& compile_args,
                       const py::object& defines, MathFidelity math_fidelity,
                       bool fp32_dest_acc_en) {
  KernelConfig config{role, words_from(compile_args), {}, math_fidelity, fp32_dest_acc_en};
  for (const auto& [name, value] : defines.is_none() ? py::dict() : py::dict(defines)) {
    const bool is_flag = py::isinstance<py::bool_>(value);
    config.defines[py::str(name)] = is_flag ? py::str(py::int_(value.cast<int>())) : py::str(value);
  }
  return static_cast<uint32_t>(program.create_kernel(source, cores_from(cores), config));
}

}  // namespace

void bind_program(py::module_& module) {
  py::class_<CoreRange>(module, "CoreRange", "A rectangle of cores, with both corners.")
      .def(py::init([](const py::object& start, const py::object& end) {
             return CoreRange{core_from(start), core_from(end)};
           }),
           "start"_a, "end"_a)
      .def_readonly("start", &CoreRange::start)
      .def_readonly("end", &CoreRange::end);
  py::enum_<KernelRole>(module, "KernelRole", "Which of a core's RISC-V processors run a kernel.")
      .value("READER", KernelRole::reader)
      .value("WRITER", KernelRole::writer)
      .value("COMPUTE", KernelRole::compute);

  py::class_<Program>(module, "Program",
                      "Kernels in tt-metal's style, with what they need. `cores` is a core, a "
                      "CoreRange or a list of cores.")
      .def(py::init<>())
      .def(
          "create_kernel", create_kernel, "source"_a, "cores"_a, "role"_a, py::kw_only(),
          "compile_args"_a = py::tuple(), "defines"_a = py::none(),
          "math_fidelity"_a = MathFidelity::HiFi4, "fp32_dest_acc_en"_a = false,
          "Returns the kernel's handle. The source is compiled when the program is first enqueued.")
      .def(
          "create_circular_buffer",
          [](Program& program, const py::object& cores, uint32_t index, DataType dtype,
             uint32_t pages, std::optional<uint32_t> page_bytes, bool unpack_to_dest) {
            program.create_circular_buffer(cores_from(cores),
                                           {index, dtype, pages, page_bytes, unpack_to_dest});
          },
          "cores"_a, "index"_a, "dtype"_a = DataType::bfloat16, py::kw_only(), "pages"_a = 2,
          "page_bytes"_a = py::none(), "unpack_to_dest"_a = false, "By default a page is a tile.")
      .def(
          "create_semaphore",
          [](Program& program, const py::object& cores, uint32_t initial_value) {
            return program.create_semaphore(cores_from(cores), initial_value);
          },
          "cores"_a, "initial_value"_a = 0, "Returns the number that get_semaphore() takes.")
      .def(
          "set_runtime_args",
          [](Program& program, uint32_t kernel, const py::object& core, const py::iterable& args) {
            program.set_runtime_args(KernelHandle{kernel}, core_from(core), words_from(args));
          },
          "kernel"_a, "core"_a, "args"_a, "For get_arg_val. A float is given as its bits.")
      .def(
          "set_common_runtime_args",
          [](Program& program, uint32_t kernel, const py::iterable& args) {
            program.set_common_runtime_args(KernelHandle{kernel}, words_from(args));
          },
          "kernel"_a, "args"_a, "For get_common_arg_val, on every core of the kernel.");

  module.def(
      "enqueue_program",
      // The program is copied while no other thread can change it.
      [](const Device& device, const Program& program, int64_t queue_id, const std::string& name) {
        const Program copy = program;  // NOLINT(performance-unnecessary-copy-initialization)
        const Waiting waiting;
        enqueue_program(device, copy, queue_from(queue_id), name);
      },
      "device"_a, "program"_a, "queue_id"_a = 0, "name"_a = "program",
      "Enqueues the program as it is now. Errors and the profiler call it `name`.");
}

}  // namespace tensim::runtime::python
