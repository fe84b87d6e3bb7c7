#include "runtime/device/device_state.hpp"

#include "runtime/errors.hpp"
#include "sim/engine/simulator.hpp"

namespace tensim::runtime::detail {
namespace {

const DeviceOptions& checked(const DeviceOptions& options) {
  require(options.num_command_queues >= 1 && options.num_command_queues <= kMaxQueues,
          "a device has 1 or 2 command queues, not {}", options.num_command_queues);
  require(options.max_cycles > 0, "max_cycles must be above zero");
  require(options.threads.value_or(1) >= 1 && options.threads.value_or(1) <= kMostThreads,
          "a device has from 1 to {} threads, not {}", kMostThreads, options.threads.value_or(1));
  return options;
}

}  // namespace

Buffer::~Buffer() {
  const std::lock_guard lock(device.state().mutex);
  device.state().release(*this);
}

DeviceState::DeviceState(const DeviceOptions& options) try
    : options(checked(options)),
      geometry(options),
      executor(geometry, this->options),
      allocators_{Allocator(geometry.range_of(BufferType::dram), false),
                  Allocator(geometry.range_of(BufferType::l1), true)} {
} catch (const InputError& error) {
  throw std::invalid_argument(error.what());
}

void DeviceState::require_queue(QueueId queue) const {
  require(open, "the device is closed");
  require(queue < options.num_command_queues,
          "there is no queue {}: the device was opened with num_command_queues={}", queue,
          options.num_command_queues);
}

void DeviceState::allocate(Buffer& buffer, QueueId queue) {
  const TensorSpec& spec = buffer.spec;
  require(spec.layout == Layout::tile || !is_block_float(spec.dtype), "{} needs the tile layout",
          spec.dtype);
  Allocator& memory = allocator(spec.memory_config.buffer_type);
  const uint64_t bytes = geometry.bytes_per_bank(spec);
  const std::optional<uint32_t> address = memory.allocate(bytes, queue);
  if (!address) {
    throw OutOfMemory(fmt::format(
        "out of memory: {} needs {} bytes in each of the {} banks of {}, where {} of {} are in use "
        "and the largest free range has {}",
        spec, bytes, geometry.bank_count(spec.memory_config.buffer_type), spec.memory_config,
        memory.usage().allocated, memory.usage().capacity, memory.largest_free_range()));
  }
  buffer.address = *address;
  buffer.allocated = true;
  if (spec.memory_config == L1_MEMORY_CONFIG) {
    l1_start_ = std::min<uint64_t>(l1_start_, *address);
  } else {
    dram_end_ = std::max(dram_end_, *address + bytes);
  }
  buffer.earlier_uses = memory.earlier_uses(*address, bytes);
  for (QueueId user = 0; user < kMaxQueues && spec.memory_config == L1_MEMORY_CONFIG; ++user) {
    if (*address >= circular_buffer_ends_[user]) continue;
    buffer.earlier_uses[user] = std::max(buffer.earlier_uses[user], last_launches_[user]);
  }
  earlier_uses_of_any_buffer_.include(buffer.earlier_uses);
}

void DeviceState::release(Buffer& buffer) {
  if (!buffer.allocated.exchange(false)) return;
  QueuePositions uses = buffer.last_uses;
  uses.include(last_custom_programs_);
  for (QueueId queue = 0; queue < kMaxQueues; ++queue) {
    if (uses[queue] <= known_finished_[queue]) uses[queue] = 0;
  }
  allocator(buffer.spec.memory_config.buffer_type)
      .release(buffer.address, geometry.bytes_per_bank(buffer.spec), uses);
}

Command& DeviceState::stage(QueueId queue, decltype(Command::work) work) {
  return staged.emplace_back(Command{std::move(work), queue, ++last_sequence_});
}

void DeviceState::note_use(Buffer& buffer, Command& command) {
  command.after.include(buffer.earlier_uses);
  buffer.last_uses[command.queue] = command.sequence;
}

void DeviceState::note_use_of_any_buffer(Command& command) {
  command.after.include(earlier_uses_of_any_buffer_);
  last_custom_programs_[command.queue] = command.sequence;
}

Command& DeviceState::stage_launch(QueueId queue, const Program& program, OperationRecord record) {
  const Allocator& l1 = allocator(BufferType::l1);
  const uint64_t bytes = program.plan().circular_buffer_bytes;
  if (bytes > l1.free_at_bottom()) {
    throw OutOfMemory(fmt::format(
        "out of memory: circular buffers need {} bytes of each L1, where {} of {} are free below "
        "the tensors",
        bytes, l1.free_at_bottom(), l1.usage().capacity));
  }
  record.queue_id = queue;
  record.circular_buffer_bytes = bytes;
  record.l1_tensor_bytes = l1.usage().allocated;
  if (launch_log != nullptr) launch_log->push_back(record);
  Command& command = stage(queue, Launch{program, std::move(record), {}, dram_end_, l1_start_});
  command.after = l1.earlier_uses(kCircularBufferBase, bytes);
  circular_buffer_ends_[queue] =
      std::max(circular_buffer_ends_[queue], kCircularBufferBase + bytes);
  last_launches_[queue] = command.sequence;
  return command;
}

void DeviceState::submit_staged() {
  for (Command& command : staged) {
    // A position may name a command that was dropped, and which no queue will ever get to.
    for (QueueId queue = 0; queue < kMaxQueues; ++queue) {
      command.after[queue] = std::min(command.after[queue], submitted_[queue]);
    }
    submitted_[command.queue] = command.sequence;
  }
  executor.submit(staged);
}

std::shared_ptr<Completion> DeviceState::completion_of(Command& command) {
  command.completion =
      std::make_shared<Completion>(Completion{command.queue, command.sequence, {}});
  return command.completion;
}

bool DeviceState::wait(const Completion& completion, Cycle patience) {
  std::unique_lock lock(mutex);
  require(open_submissions == 0, "a composite operation cannot wait for its device");
  const Cycle deadline = patience == kNever ? kNever : host_cycle + patience;
  lock.unlock();
  const std::optional<Cycle> finished_at = executor.wait(completion, deadline);
  lock.lock();
  host_cycle = std::max(host_cycle.load(), finished_at.value_or(deadline));
  if (!finished_at) return false;
  const QueueId queue = completion.queue;
  known_finished_[queue] = std::max(known_finished_[queue], completion.sequence);
  if (last_launches_[queue] <= known_finished_[queue]) circular_buffer_ends_[queue] = 0;
  for (Allocator& memory : allocators_) memory.forget_uses(known_finished_);
  return true;
}

}  // namespace tensim::runtime::detail
