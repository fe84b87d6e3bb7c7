// A simulated chip with its command queues.
#pragma once

#include <functional>
#include <future>
#include <map>
#include <memory>

#include "runtime/program/program.hpp"

namespace tensim::runtime {

using QueueId = uint32_t;

struct DeviceOptions {
  std::string chip = "blackhole";      // Or "wormhole", or the path of a chip description.
  std::optional<CoreCoord> grid = {};  // Columns and rows of cores to use. By default, all.
  uint32_t num_command_queues = 1;
  bool enable_async = false;
  bool enable_profiler = false;
  bool check = false;                        // Look for races.
  std::filesystem::path suppressions = {};   // A file of findings to leave out.
  std::optional<uint64_t> jitter_seed = {};  // Vary delays within what the hardware allows.
  uint64_t max_cycles = 100'000'000;         // A program that takes longer counts as hung.
  // Timing parameters to change, such as "dram.latency".
  std::map<std::string, uint32_t> settings = {};
  bool stalls = false;  // Account for every cycle, in OperationRecord::stalls.

  // The files of docs/views.md, which are complete once the device is closed. Empty for none.
  std::filesystem::path html = {};
  std::filesystem::path trace = {};
  std::filesystem::path vcd = {};
  std::filesystem::path log = {};
  std::vector<CoreCoord> trace_cores = {};                         // By default, all.
  std::optional<std::pair<uint64_t, uint64_t>> trace_cycles = {};  // The first and the last.
  std::filesystem::path coverage = {};  // Of docs/coverage.md, written as the device is closed.

  // The most host threads that step tiles; no result depends on it. By default, one for each
  // processor up to four. With any of those files, one.
  std::optional<uint32_t> threads = {};
};

// Bytes in each bank.
struct MemoryUsage {
  uint64_t allocated = 0;
  uint64_t capacity = 0;
};

namespace detail {
class DeviceState;
struct Completion;
}  // namespace detail

// A handle: copies refer to the same device. Any thread may use it.
class Device {
 public:
  explicit Device(std::shared_ptr<detail::DeviceState> state) : state_(std::move(state)) {}

  const DeviceOptions& options() const;
  bool is_open() const;
  // "blackhole" or "wormhole", whatever the description is called.
  std::string_view arch() const;
  uint32_t clock_mhz() const;
  CoreCoord compute_with_storage_grid_size() const;
  // Its place on the chip, in NoC 0's coordinates, which kernels use on either NoC.
  CoreCoord worker_core_from_logical_core(CoreCoord core) const;
  // The pages of interleaved tensors start at multiples of this.
  uint32_t page_alignment() const;
  // The space that circular buffers and L1 tensors share, or that DRAM tensors have.
  MemoryUsage memory_usage(BufferType memory) const;
  // Simulated time as the host knows it: the end of the last thing that it waited for.
  uint64_t cycles() const;

  size_t num_program_cache_entries() const;
  void clear_program_cache() const;

  bool operator==(const Device&) const = default;

  // Internal.
  detail::DeviceState& state() const { return *state_; }

 private:
  std::shared_ptr<detail::DeviceState> state_;
};

// A point in one queue.
struct Event {
  Device device;
  std::shared_ptr<const detail::Completion> completion;  // Internal.
};

Device open_device(const DeviceOptions& options = {});
std::future<Device> open_device_async(const DeviceOptions& options = {});
// Finishes the queued work first, unless the last wait was interrupted. The device is closed even
// if that throws. An error that was thrown before is not thrown again.
void close_device(const Device& device);
// Closes it without finishing the queued work, as dropping its last handle and tensor does.
void abandon_device(const Device& device);

// These block, and throw the DeviceError of any work that they wait for.
void synchronize_device(const Device& device, std::optional<QueueId> queue_id = {});
// Returns the cycle in which the event fired.
uint64_t event_synchronize(const Event& event);
// Takes the simulated time of a read over PCI Express, so a loop that polls gets there.
bool event_query(const Event& event);

// Fires when the queue's earlier commands have finished.
Event record_event(const Device& device, QueueId queue_id = 0);
// Holds the queue's later commands until then. The host carries on.
void wait_for_event(QueueId queue_id, const Event& event);

// The program may use any tensor of the device that is alive now.
void enqueue_program(const Device& device, const Program& program, QueueId queue_id = 0,
                     std::string_view name = "program");

// While one of these lives, its thread's blocking calls run `check` every few milliseconds. If that
// throws, so does the call, and the device stays usable.
class InterruptCheck {
 public:
  explicit InterruptCheck(std::function<void()> check);
  ~InterruptCheck();
  InterruptCheck(const InterruptCheck&) = delete;
  InterruptCheck& operator=(const InterruptCheck&) = delete;

  // Runs this thread's check, if it has one.
  static void poll();

 private:
  std::function<void()> check_;
  InterruptCheck* outer_;
};

}  // namespace tensim::runtime
