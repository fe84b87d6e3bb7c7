// Devices, events and the profiler.
#include "runtime/device/findings.hpp"
#include "runtime/profile/operation_record.hpp"
#include "runtime/python/bindings.hpp"

namespace tensim::runtime::python {
namespace {

void bind_enums(py::module_& module) {
  py::enum_<DataType> dtype(module, "DataType", "How a tensor's values are stored.");
  for (int value = 0; value <= static_cast<int>(DataType::int32); ++value) {
    dtype.value(to_string(static_cast<DataType>(value)).c_str(), static_cast<DataType>(value));
  }
  dtype.export_values();
  py::enum_<Layout>(module, "Layout", "Whether a page is a 32x32 tile or a row.")
      .value("TILE", Layout::tile)
      .value("ROW_MAJOR", Layout::row_major);
  module.attr("TILE_LAYOUT") = Layout::tile;
  module.attr("ROW_MAJOR_LAYOUT") = Layout::row_major;
  py::enum_<BufferType>(module, "BufferType", "One of a device's two memories.")
      .value("DRAM", BufferType::dram)
      .value("L1", BufferType::l1);
  py::enum_<MathFidelity> fidelity(module, "MathFidelity", "Passes of the matrix unit.");
  for (int value = 0; value <= static_cast<int>(MathFidelity::HiFi4); ++value) {
    const auto level = static_cast<MathFidelity>(value);
    fidelity.value(to_string(level).c_str(), level);
  }
}

void bind_device_class(py::module_& module) {
  py::class_<CoreCoord>(module, "CoreCoord", "A core's column and row. A pair serves as well.")
      .def(py::init<uint32_t, uint32_t>(), "x"_a, "y"_a)
      .def_readonly("x", &CoreCoord::x)
      .def_readonly("y", &CoreCoord::y)
      .def("__iter__", [](CoreCoord core) { return py::iter(py::make_tuple(core.x, core.y)); })
      .def("__hash__", [](CoreCoord core) { return py::hash(py::make_tuple(core.x, core.y)); })
      .def("__eq__", std::equal_to<CoreCoord>(), py::is_operator())
      .def("__repr__",
           [](CoreCoord core) { return fmt::format("CoreCoord({}, {})", core.x, core.y); });
  py::class_<MemoryUsage>(module, "MemoryUsage", "Bytes in each bank.")
      .def_readonly("allocated", &MemoryUsage::allocated)
      .def_readonly("capacity", &MemoryUsage::capacity);

  py::class_<Device>(module, "Device", "A simulated chip. Leaving a `with` block closes it.")
      .def("arch", &Device::arch, "'blackhole' or 'wormhole'.")
      .def("is_open", &Device::is_open, "False after close_device.")
      .def("clock_mhz", &Device::clock_mhz, "The cycles in a microsecond.")
      .def("cycles", &Device::cycles,
           "Simulated time as the host knows it: the end of the last thing that it waited for.")
      .def("compute_with_storage_grid_size", &Device::compute_with_storage_grid_size,
           "The columns and rows of cores that operations use.")
      .def(
          "worker_core_from_logical_core",
          [](const Device& device, const py::object& core) {
            return device.worker_core_from_logical_core(core_from(core));
          },
          "core"_a, "Its place on the chip, in NoC 0's coordinates.")
      .def("memory_usage", &Device::memory_usage, "buffer_type"_a, "What tensors take up now.")
      .def("num_program_cache_entries", &Device::num_program_cache_entries,
           "The programs that operations have made and kept.")
      .def("clear_program_cache", &Device::clear_program_cache, "Forgets those programs.")
      .def("__hash__", [](const Device& device) { return std::hash<void*>()(&device.state()); })
      .def("__eq__", std::equal_to<Device>(), py::is_operator())
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", [](const Device& device, const py::object& error, const py::args&) {
        if (!error.is_none()) return abandon_device(device);
        const Waiting waiting;
        close_device(device);
      });
}

using OptionalPath = std::optional<std::filesystem::path>;

Device open_with(const std::filesystem::path& chip, const py::object& grid,
                 int64_t num_command_queues, bool enable_async, bool enable_profiler, bool check,
                 const OptionalPath& suppressions, std::optional<uint64_t> jitter_seed,
                 uint64_t max_cycles,
                 const std::optional<std::map<std::string, uint32_t>>& settings, bool stalls,
                 const OptionalPath& html, const OptionalPath& trace, const OptionalPath& vcd,
                 const OptionalPath& log, const std::optional<std::vector<py::object>>& trace_cores,
                 std::optional<std::pair<uint64_t, uint64_t>> trace_cycles,
                 const OptionalPath& coverage, std::optional<int64_t> threads) {
  require(num_command_queues >= 0 && num_command_queues <= UINT32_MAX,
          "a device cannot have {} command queues", num_command_queues);
  require(!trace_cores || !trace_cores->empty(), "trace_cores is empty; None stands for all");
  require(!threads || (*threads >= 0 && *threads <= UINT32_MAX), "a device cannot have {} threads",
          threads.value_or(0));
  std::vector<CoreCoord> traced;
  if (trace_cores) std::ranges::transform(*trace_cores, std::back_inserter(traced), core_from);
  return open_device({.chip = chip,
                      .grid = grid.is_none() ? std::nullopt : std::optional(core_from(grid)),
                      .num_command_queues = static_cast<uint32_t>(num_command_queues),
                      .enable_async = enable_async,
                      .enable_profiler = enable_profiler,
                      .check = check,
                      .suppressions = suppressions.value_or(""),
                      .jitter_seed = jitter_seed,
                      .max_cycles = max_cycles,
                      .settings = settings.value_or(DeviceOptions().settings),
                      .stalls = stalls,
                      .html = html.value_or(""),
                      .trace = trace.value_or(""),
                      .vcd = vcd.value_or(""),
                      .log = log.value_or(""),
                      .trace_cores = traced,
                      .trace_cycles = trace_cycles,
                      .coverage = coverage.value_or(""),
                      .threads = threads});
}

void bind_opening(py::module_& module) {
  const DeviceOptions usual;
  module.def("open_device", open_with, "chip"_a = usual.chip, py::kw_only(), "grid"_a = py::none(),
             "num_command_queues"_a = usual.num_command_queues,
             "enable_async"_a = usual.enable_async, "enable_profiler"_a = usual.enable_profiler,
             "check"_a = usual.check, "suppressions"_a = py::none(), "jitter_seed"_a = py::none(),
             "max_cycles"_a = usual.max_cycles, "settings"_a = py::none(),
             "stalls"_a = usual.stalls, "html"_a = py::none(), "trace"_a = py::none(),
             "vcd"_a = py::none(), "log"_a = py::none(), "trace_cores"_a = py::none(),
             "trace_cycles"_a = py::none(), "coverage"_a = py::none(), "threads"_a = py::none(),
             R"(Opens a simulated chip.

chip: 'blackhole', 'wormhole' or the path of a chip description.
grid: the columns and rows of cores to use. By default, all.
num_command_queues: 1 or 2.
enable_async: simulate on a worker thread. Data and cycles are the same either way.
enable_profiler: keep what dump_device_profiler needs.
check: look for races. An error raises DeviceError at the next blocking call; see get_findings.
suppressions: a file of findings to leave out.
jitter_seed: vary delays within what the hardware allows.
max_cycles: a program that takes longer counts as hung.
settings: timing parameters to change, such as {'dram.latency': 100}.
stalls: account for every cycle, in each OperationRecord's stalls.
html, trace, vcd, log: files for a page, a Perfetto timeline, a waveform and an instruction log.
  They are complete once the device is closed.
trace_cores, trace_cycles: limit those four to a list of cores, and to a first and a last cycle.
coverage: a file for the functional coverage, written as the device is closed.
threads: the most host threads that step tiles; by default one for each processor, up to four.
  No result depends on it. With html, trace, vcd, log or coverage, one is used.)");
  module.def(
      "open_device_async",
      [](const py::args& args, const py::kwargs& kwargs) {
        const py::object pool =
            py::module_::import("concurrent.futures").attr("ThreadPoolExecutor")(1);
        py::object future =
            pool.attr("submit")(py::module_::import("tensim").attr("open_device"), *args, **kwargs);
        pool.attr("shutdown")("wait"_a = false);
        return future;
      },
      "Takes open_device's arguments, and returns a concurrent.futures.Future of the device.");
  module.def("abandon_device", abandon_device, "device"_a,
             "Closes it without finishing the queued work.");
  module.def(
      "close_device", close_device, "device"_a, Blocking(),
      "Finishes the queued work, unless the last wait was interrupted, and closes the device "
      "even if that raises.");
}

void bind_waiting(py::module_& module) {
  module.def(
      "synchronize_device",
      [](const Device& device, std::optional<int64_t> queue_id) {
        synchronize_device(device, queue_id ? std::optional(queue_from(*queue_id)) : std::nullopt);
      },
      "device"_a, "queue_id"_a = py::none(), Blocking(), "Waits for one queue, or for all.");
  const py::class_<Event> event(module, "Event", "A point in one queue.");
  module.def(
      "record_event",
      [](const Device& device, int64_t queue_id) {
        return record_event(device, queue_from(queue_id));
      },
      "device"_a, "queue_id"_a = 0, "Fires when the queue's earlier commands have finished.");
  module.def(
      "wait_for_event",
      [](int64_t queue_id, const Event& event) { wait_for_event(queue_from(queue_id), event); },
      "queue_id"_a, "event"_a, "Holds the queue's later commands. The host carries on.");
  module.def("event_synchronize", event_synchronize, "event"_a, Blocking(),
             "Waits for the event, and returns the cycle in which it fired.");
  module.def("event_query", event_query, "event"_a, Blocking(),
             "Whether the event has fired. Asking takes a little simulated time.");
}

void bind_profiler(py::module_& module) {
  py::class_<OperationRecord>(module, "OperationRecord", "One program that a device ran.")
      .def_property_readonly("name", &OperationRecord::name)
      .def_property_readonly("cycles", &OperationRecord::cycles)
      .def_readonly("start_cycle", &OperationRecord::start_cycle)
      .def_readonly("end_cycle", &OperationRecord::end_cycle)
      .def_readonly("queue_id", &OperationRecord::queue_id)
      .def_readonly("core_count", &OperationRecord::core_count)
      .def_readonly("program_cache_hit", &OperationRecord::program_cache_hit)
      .def_readonly("circular_buffer_bytes", &OperationRecord::circular_buffer_bytes)
      .def_readonly("l1_tensor_bytes", &OperationRecord::l1_tensor_bytes)
      .def_property_readonly("stalls",
                             [](const OperationRecord& record) -> py::object {
                               if (record.stalls.empty()) return py::none();
                               return py::module_::import("json").attr("loads")(record.stalls);
                             })
      .def("__repr__", [](const OperationRecord& record) {
        return fmt::format("<{}: {} cycles on {} cores>", record.name(), record.cycles(),
                           record.core_count);
      });
  module.def("get_operation_records", get_operation_records, "device"_a, Blocking(),
             "Waits for every queue, and lists the programs in the order in which they ran.");
  module.def("dump_device_profiler", dump_device_profiler, "device"_a, "folder"_a, Blocking(),
             "Waits for every queue, and writes ops_perf_results.csv and profile_log_device.csv.");
}

void bind_findings(py::module_& module) {
  py::class_<DeviceFinding>(module, "Finding", "A race or a doubt. str() gives the whole report.")
      .def_readonly("operation", &DeviceFinding::operation)
      .def_readonly("kind", &DeviceFinding::kind)
      .def_property_readonly(
          "severity",
          [](const DeviceFinding& finding) { return finding.is_error ? "error" : "warning"; })
      .def_readonly("message", &DeviceFinding::message)
      .def("__repr__",
           [](const DeviceFinding& finding) { return finding.operation + ": " + finding.text; });
  module.def(
      "get_findings", get_findings, "device"_a, Blocking(),
      "Waits for every queue, and lists what the checker found. It does not raise for a race.");
}

}  // namespace

void bind_device(py::module_& module) {
  bind_enums(module);
  bind_device_class(module);
  bind_opening(module);
  bind_waiting(module);
  bind_profiler(module);
  bind_findings(module);
}

}  // namespace tensim::runtime::python
