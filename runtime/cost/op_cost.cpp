#include "runtime/cost/op_cost.hpp"

#include <algorithm>

#include "runtime/device/device_state.hpp"

namespace tensim::runtime {
namespace {

// A device without a worker simulates nothing until it is waited for.
struct Rehearsal {
  explicit Rehearsal(const DeviceOptions& options)
      : device(open_device({.chip = options.chip,
                            .grid = options.grid,
                            .num_command_queues = options.num_command_queues,
                            .max_cycles = options.max_cycles,
                            .settings = options.settings,
                            .threads = options.threads})) {
    device.state().launch_log = &launches;
  }
  ~Rehearsal() { device.state().launch_log = nullptr; }
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  Tensor dispatch(const OpQuery& query) {
    for (const TensorSpec& spec : query.inputs) inputs.push_back(empty(spec, device));
    input_l1_bytes = device.memory_usage(BufferType::l1).allocated;
    return query.call(inputs);
  }

  Device device;
  std::vector<Tensor> inputs;
  uint64_t input_l1_bytes = 0;
  std::vector<OperationRecord> launches;
};

using CostKey = std::tuple<std::string, CoreCoord, std::vector<detail::ProgramKey>>;

std::mutex known_cycles_mutex;
std::map<CostKey, uint64_t> known_cycles;

}  // namespace

OpLegality is_op_legal(const OpQuery& query) {
  Rehearsal rehearsal(query.device);  // A wrong chip or grid is a wrong question, and throws.
  try {
    return {true, "", rehearsal.dispatch(query).spec()};
  } catch (const std::invalid_argument& error) {
    return {false, error.what()};
  } catch (const OutOfMemory& error) {
    return {false, error.what()};
  }
}

OpL1Usage get_op_l1_usage(const OpQuery& query) {
  Rehearsal rehearsal(query.device);
  const Tensor output = rehearsal.dispatch(query);
  const auto beyond_inputs = [&](uint64_t bytes) {
    return bytes - std::min(bytes, rehearsal.input_l1_bytes);
  };
  const uint64_t left = beyond_inputs(rehearsal.device.memory_usage(BufferType::l1).allocated);
  OpL1Usage usage{.tensors = left, .peak = left, .output = left};
  for (const OperationRecord& launch : rehearsal.launches) {
    const uint64_t tensors = beyond_inputs(launch.l1_tensor_bytes);
    usage.circular_buffers = std::max(usage.circular_buffers, launch.circular_buffer_bytes);
    usage.tensors = std::max(usage.tensors, tensors);
    usage.peak = std::max(usage.peak, launch.circular_buffer_bytes + tensors);
  }
  return usage;
}

uint64_t get_op_perf_cycles(const OpQuery& query) {
  Rehearsal rehearsal(query.device);
  rehearsal.dispatch(query);
  const detail::Geometry& geometry = rehearsal.device.state().geometry;
  std::vector<detail::ProgramKey> programs;
  programs.reserve(rehearsal.launches.size());
  for (const OperationRecord& launch : rehearsal.launches) {
    programs.push_back(launch.info->program_key);
  }
  // Nothing tells one custom program from another.
  const bool has_key = std::ranges::none_of(programs, &detail::ProgramKey::empty);
  const CostKey key{geometry.chip_identity, geometry.grid, std::move(programs)};
  {
    const std::lock_guard lock(known_cycles_mutex);
    if (const auto known = known_cycles.find(key); known != known_cycles.end())
      return known->second;
  }
  uint64_t cycles = 0;
  for (const OperationRecord& record : get_operation_records(rehearsal.device)) {
    cycles += record.cycles();
  }
  const std::lock_guard lock(known_cycles_mutex);
  if (has_key) known_cycles[key] = cycles;
  return cycles;
}

}  // namespace tensim::runtime
