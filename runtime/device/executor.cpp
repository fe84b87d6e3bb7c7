#include "runtime/device/executor.hpp"

#include <pthread.h>

#include "runtime/device/command_processor.hpp"
#include "runtime/errors.hpp"
#include "sim/engine/progress.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::runtime::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPollInterval{20};

}  // namespace

Executor::Executor(const Geometry& geometry, const DeviceOptions& options)
    : geometry_(geometry), options_(options), suppressions_(options.suppressions) {
  // The views' files are made now, so that a bad path is refused before any work.
  if (!(options.html.empty() && options.trace.empty() && options.vcd.empty() &&
        options.log.empty() && options.coverage.empty()))
    processor_ = std::make_unique<CommandProcessor>(geometry_, options_, suppressions_);
  if (options.enable_async) worker_ = std::thread(&Executor::work, this);
}

Executor::~Executor() { stop(); }

void Executor::submit(std::vector<Command>& commands) {
  {
    const Lock lock(mutex_);
    if (!failure_) std::ranges::move(commands, std::back_inserter(inbox_));
  }
  commands.clear();
  work_arrived_.notify_one();
}

bool Executor::is_settled(const Waiter& waiter) const {
  return waiter.completion.cycle || now_ > waiter.deadline || failure_ || stopped_;
}

std::optional<Cycle> Executor::wait(const Completion& completion, Cycle deadline) {
  const Waiter waiter{completion, deadline};
  Lock lock(mutex_);
  waiters_.insert(&waiter);
  abandoned_ = false;
  work_arrived_.notify_one();
  for (auto poll_at = Clock::now() + kPollInterval; !is_settled(waiter);) {
    if (options_.enable_async || !step(lock)) progress_.wait_until(lock, poll_at);
    if (Clock::now() < poll_at) continue;
    lock.unlock();
    try {
      InterruptCheck::poll();
    } catch (...) {
      lock.lock();
      waiters_.erase(&waiter);
      abandoned_ = true;
      erase_progress();
      throw;
    }
    lock.lock();
    poll_at = Clock::now() + kPollInterval;
  }
  waiters_.erase(&waiter);
  if (completion.cycle && *completion.cycle <= deadline) return completion.cycle;
  if (now_ > deadline) return std::nullopt;
  require(!stopped_, "the device is closed");
  abandoned_ = true;
  std::rethrow_exception(failure_);
}

bool Executor::step(Lock& lock) {
  if (stepping_ || failure_ || stopped_) return false;
  Cycle horizon = 0;
  for (const Waiter* waiter : waiters_) {
    if (!is_settled(*waiter))
      horizon = std::max(horizon, std::min(waiter->deadline, kNever - 1) + 1);
  }
  if (horizon == 0 && inbox_.empty() && !(processor_ && processor_->every_queue_is_busy())) {
    return false;
  }

  stepping_ = true;
  std::vector<Command> arrived = std::exchange(inbox_, {});
  lock.unlock();
  std::optional<Command> finished;
  std::exception_ptr failure;
  try {
    if (!processor_)
      processor_ = std::make_unique<CommandProcessor>(geometry_, options_, suppressions_);
    processor_->progress().is_quiet = horizon == 0;  // The host is free to print.
    for (Command& command : arrived) processor_->push(std::move(command));
    if (horizon != 0 || processor_->every_queue_is_busy()) {
      finished = processor_->step(horizon != 0 ? horizon : kNever);
    }
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  stepping_ = false;

  failure_ = failure;
  if (processor_) now_ = processor_->now();
  if (finished) {
    if (finished->completion) finished->completion->cycle = now_;
    if (auto* launch = std::get_if<Launch>(&finished->work)) {
      records_.push_back(std::move(launch->record));
      for (DeviceFinding& finding : launch->findings)
        findings_.emplace_back(now_, std::move(finding));
    }
  }
  if (stopped_ || std::ranges::any_of(waiters_, [this](auto* one) { return is_settled(*one); })) {
    erase_progress();
    progress_.notify_all();
  }
  return true;
}

void Executor::work() {
  // Or else waking the worker can take the processor from the caller, in the middle of a dispatch.
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
  Lock lock(mutex_);
  while (!stopped_) {
    if (!step(lock)) work_arrived_.wait(lock);
  }
}

std::string Executor::stop() {
  Lock lock(mutex_);
  if (std::exchange(stopped_, true)) return {};
  work_arrived_.notify_one();
  progress_.notify_all();
  progress_.wait(lock, [this] { return !stepping_; });
  inbox_.clear();
  std::string problem;
  try {
    if (processor_) processor_->recorder().finish();
  } catch (const InputError& error) {
    problem = error.what();
  }
  processor_.reset();
  lock.unlock();
  if (worker_.joinable()) worker_.join();
  return problem;
}

std::vector<OperationRecord> Executor::records() const {
  const Lock lock(mutex_);
  return records_;
}

std::vector<DeviceFinding> Executor::findings() const {
  const Lock lock(mutex_);
  std::vector<DeviceFinding> findings;
  findings.reserve(findings_.size());
  for (const auto& [cycle, finding] : findings_) findings.push_back(finding);
  return findings;
}

void Executor::report_races(Cycle until) {
  constexpr size_t kMostShown = 5;
  const Lock lock(mutex_);
  std::string text;
  size_t errors = 0;
  for (; reported_findings_ < findings_.size(); ++reported_findings_) {
    const auto& [cycle, finding] = findings_[reported_findings_];
    if (cycle > until) break;
    if (finding.is_error && ++errors <= kMostShown) text += finding.operation + ": " + finding.text;
  }
  if (errors > kMostShown)
    text += fmt::format("and {} more: see get_findings", errors - kMostShown);
  if (errors > 0) throw DeviceError(DeviceError::Kind::race, text);
}

bool Executor::is_abandoned() const {
  const Lock lock(mutex_);
  return abandoned_;
}

}  // namespace tensim::runtime::detail
