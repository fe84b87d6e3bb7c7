// The host's side of a device: memory, cached programs and the order of commands. Internal.
#pragma once

#include <any>
#include <atomic>
#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "runtime/device/allocator.hpp"
#include "runtime/device/executor.hpp"
#include "runtime/operation/submission.hpp"

namespace tensim::runtime::detail {

struct Buffer {
  Buffer(Device device, const TensorSpec& spec) : device(std::move(device)), spec(spec) {}
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  const Device device;
  const TensorSpec spec;
  uint32_t address = 0;
  std::atomic<bool> allocated = false;
  QueuePositions earlier_uses;  // Of its memory, by those that had it before.
  QueuePositions last_uses;
};

// Hold `mutex` for all but the constant members and those that wait.
class DeviceState {
 public:
  explicit DeviceState(const DeviceOptions& options);

  const DeviceOptions options;
  const Geometry geometry;
  Executor executor;
  std::recursive_mutex mutex;

  std::atomic<bool> open = true;
  std::atomic<Cycle> host_cycle = 0;
  std::unordered_map<ProgramKey, std::unique_ptr<CacheEntry>, boost::hash<ProgramKey>> programs;

  // The commands of the submissions under way, which the outermost one hands to the executor.
  std::vector<Command> staged;
  unsigned open_submissions = 0;
  // Set by the cost interface, which wants to see the programs.
  std::vector<OperationRecord>* launch_log = nullptr;

  void require_queue(QueueId queue) const;
  Allocator& allocator(BufferType memory) { return allocators_[static_cast<size_t>(memory)]; }
  void allocate(Buffer& buffer, QueueId queue);
  void release(Buffer& buffer);

  Command& stage(QueueId queue, decltype(Command::work) work);
  // For a command that reads or writes the buffer.
  void note_use(Buffer& buffer, Command& command);
  void note_use_of_any_buffer(Command& command);
  // Throws OutOfMemory if the circular buffers would reach into tensors.
  Command& stage_launch(QueueId queue, const Program& program, OperationRecord record);
  void submit_staged();
  // Lets the host wait for the command.
  static std::shared_ptr<Completion> completion_of(Command& command);

  // Without the mutex. False if the command had not finished after `patience` more cycles.
  bool wait(const Completion& completion, Cycle patience = kNever);
  void report_races() { executor.report_races(host_cycle); }

 private:
  std::array<Allocator, 2> allocators_;
  Sequence last_sequence_ = 0;
  QueuePositions submitted_;
  QueuePositions known_finished_;
  QueuePositions last_custom_programs_;
  QueuePositions earlier_uses_of_any_buffer_;
  // How far the circular buffers of the programs reach that each queue may still have to run.
  std::array<uint64_t, kMaxQueues> circular_buffer_ends_{};
  QueuePositions last_launches_;
  uint64_t dram_end_ = 0;  // As in Launch.
  uint64_t l1_start_ = UINT32_MAX;
};

}  // namespace tensim::runtime::detail
