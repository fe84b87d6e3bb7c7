#include "runtime/device/device.hpp"

#include "runtime/device/device_state.hpp"
#include "sim/job/kernel_context.hpp"

namespace tensim::runtime {
namespace {

thread_local InterruptCheck* current_check = nullptr;

void drain(const Device& device, std::optional<QueueId> only = {}) {
  if (only) return static_cast<void>(device.state().wait(*record_event(device, *only).completion));
  for (QueueId queue = 0; queue < device.options().num_command_queues; ++queue)
    drain(device, queue);
}

}  // namespace

const DeviceOptions& Device::options() const { return state_->options; }

bool Device::is_open() const { return state_->open; }

std::string_view Device::arch() const {
  return state_->geometry.chip.generation == Generation::wormhole ? "wormhole" : "blackhole";
}

uint32_t Device::clock_mhz() const { return state_->geometry.chip.clock_mhz; }

CoreCoord Device::compute_with_storage_grid_size() const { return state_->geometry.grid; }

CoreCoord Device::worker_core_from_logical_core(CoreCoord core) const {
  const GridPoint place = state_->geometry.place_of(core);
  return {place.x, place.y};
}

uint32_t Device::page_alignment() const {
  return job::page_alignment(state_->geometry.chip.generation);
}

MemoryUsage Device::memory_usage(BufferType memory) const {
  const std::lock_guard lock(state_->mutex);
  return state_->allocator(memory).usage();
}

uint64_t Device::cycles() const { return state_->host_cycle; }

size_t Device::num_program_cache_entries() const {
  const std::lock_guard lock(state_->mutex);
  return state_->programs.size();
}

void Device::clear_program_cache() const {
  const std::lock_guard lock(state_->mutex);
  state_->programs.clear();
}

Device open_device(const DeviceOptions& options) {
  return Device(std::make_shared<detail::DeviceState>(options));
}

std::future<Device> open_device_async(const DeviceOptions& options) {
  return std::async(std::launch::async, open_device, options);
}

void close_device(const Device& device) try {
  if (device.is_open() && !device.state().executor.is_abandoned()) synchronize_device(device);
  device.state().open = false;
  const std::string problem = device.state().executor.stop();
  if (!problem.empty()) throw std::runtime_error(problem);
} catch (...) {
  abandon_device(device);
  throw;
}

void abandon_device(const Device& device) {
  device.state().open = false;
  device.state().executor.stop();
}

void synchronize_device(const Device& device, std::optional<QueueId> queue_id) {
  drain(device, queue_id);
  device.state().report_races();
}

uint64_t event_synchronize(const Event& event) {
  event.device.state().wait(*event.completion);
  event.device.state().report_races();
  return event.completion->cycle.value();
}

bool event_query(const Event& event) {
  detail::DeviceState& state = event.device.state();
  return state.wait(*event.completion, Cycle{2} * state.geometry.chip.pcie.latency + 1);
}

Event record_event(const Device& device, QueueId queue_id) {
  detail::Submission submission(device, queue_id);
  Event event{device,
              detail::DeviceState::completion_of(device.state().stage(queue_id, detail::Marker{}))};
  submission.commit();
  return event;
}

void wait_for_event(QueueId queue_id, const Event& event) {
  detail::Submission submission(event.device, queue_id);
  detail::Command& barrier = event.device.state().stage(queue_id, detail::Marker{});
  barrier.after[event.completion->queue] = event.completion->sequence;
  submission.commit();
}

void enqueue_program(const Device& device, const Program& program, QueueId queue_id,
                     std::string_view name) try {
  detail::Submission submission(device, queue_id);
  submission.prepare(program);
  const auto info = std::make_shared<OperationInfo>(OperationInfo{std::string(name)});
  detail::DeviceState& state = device.state();
  state.note_use_of_any_buffer(state.stage_launch(queue_id, program, {.info = info}));
  submission.commit();
} catch (...) {
  detail::rethrow_as_error_of(name, device);
}

std::vector<OperationRecord> get_operation_records(const Device& device) {
  if (device.is_open()) synchronize_device(device);
  return device.state().executor.records();
}

std::vector<DeviceFinding> get_findings(const Device& device) {
  require(device.options().check, "the device was opened without check");
  if (device.is_open()) drain(device);
  try {
    device.state().report_races();
  } catch (const DeviceError&) {  // The caller is about to see them.
  }
  return device.state().executor.findings();
}

InterruptCheck::InterruptCheck(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(current_check, this)) {}

InterruptCheck::~InterruptCheck() { current_check = outer_; }

void InterruptCheck::poll() {
  if (current_check != nullptr) current_check->check_();
}

}  // namespace tensim::runtime
