// Decides which thread simulates, and how far. Internal.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "runtime/device/command.hpp"
#include "runtime/device/geometry.hpp"
#include "sim/explain/suppressions.hpp"

namespace tensim::runtime::detail {

class CommandProcessor;

// The host's calls take no simulated time, so what it enqueues starts when the last thing that it
// waited for ended. Time therefore passes only while the host waits, or while no queue is idle, in
// which case nothing that the host may still enqueue could start. A worker thread makes use of the
// second rule, and without one the waiting thread does all the work: the results are the same.
class Executor {
 public:
  Executor(const Geometry& geometry, const DeviceOptions& options);
  ~Executor();

  // Takes the commands out of the list.
  void submit(std::vector<Command>& commands);
  // Returns the cycle in which the command finished, unless that is after `deadline`. Throws
  // DeviceError, or what the thread's InterruptCheck throws.
  std::optional<Cycle> wait(const Completion& completion, Cycle deadline = kNever);
  // Drops what is left, and frees the simulator. Returns why a view's file is incomplete, if one
  // is.
  std::string stop();

  std::vector<OperationRecord> records() const;
  std::vector<DeviceFinding> findings() const;
  // Throws the errors among the findings up to this cycle, each only once.
  void report_races(Cycle until);
  // Nobody is likely to want the rest of the work: it has failed, or its wait was interrupted.
  bool is_abandoned() const;

 private:
  struct Waiter {
    const Completion& completion;
    Cycle deadline;
  };
  using Lock = std::unique_lock<std::mutex>;

  bool is_settled(const Waiter& waiter) const;
  // Returns false if there is nothing that it may do now.
  bool step(Lock& lock);
  void work();

  const Geometry& geometry_;
  const DeviceOptions& options_;
  const explain::Suppressions suppressions_;

  mutable std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable progress_;
  std::vector<Command> inbox_;
  std::set<const Waiter*> waiters_;
  std::vector<OperationRecord> records_;
  std::vector<std::pair<Cycle, DeviceFinding>> findings_;
  size_t reported_findings_ = 0;
  Cycle now_ = 0;
  std::exception_ptr failure_;
  bool abandoned_ = false;
  bool stopped_ = false;
  bool stepping_ = false;

  std::unique_ptr<CommandProcessor> processor_;  // Belongs to the thread that is stepping.
  std::thread worker_;
};

}  // namespace tensim::runtime::detail
