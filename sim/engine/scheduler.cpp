#include "sim/engine/scheduler.hpp"

#include <algorithm>

#include "sim/engine/progress.hpp"

namespace tensim {

Scheduler::Scheduler(const sc_core::sc_module_name& name, Chip& chip, uint32_t clock_mhz)
    : sc_module(name), chip_(chip), period_(1e6 / clock_mhz, sc_core::SC_PS) {}

void Scheduler::run(Cycle end, Node* watched) {
  if (!failure_ && end > chip_.now()) {
    end_ = end;
    watched_ = watched;
    run_kernel();
  }
  if (!failure_) return;
  erase_progress();
  std::rethrow_exception(failure_);
}

void Scheduler::pass_time_until(Cycle cycle) const {
  // SystemC's time is 64 bits of picoseconds, and simply stops when they run out.
  const Cycle representable =
      std::min<Cycle>(cycle, sc_core::sc_max_time().value() / period_.value() - 1);
  const auto target = sc_core::sc_time::from_value(representable * period_.value());
  if (target > sc_core::sc_time_stamp()) sc_core::sc_start(target - sc_core::sc_time_stamp());
}

// The rising edge comes in the middle of each period.
ClockedScheduler::ClockedScheduler(const sc_core::sc_module_name& name, Chip& chip,
                                   uint32_t clock_mhz)
    : Scheduler(name, chip, clock_mhz),
      clock_("clock", period_, 0.5, sc_core::SC_ZERO_TIME, false) {
  SC_METHOD(on_edge);
  sensitive << clock_.posedge_event();
  dont_initialize();
}

void ClockedScheduler::run_kernel() { pass_time_until(end_); }

void ClockedScheduler::on_edge() {
  try {
    chip_.step_every_part();
  } catch (...) {
    failure_ = std::current_exception();
  }
  if (failure_ || (watched_ != nullptr && (watched_->take_interrupt() || chip_.quiescent())))
    sc_core::sc_pause();
}

void EmbeddedScheduler::run_kernel() {
  try {
    do {
      chip_.step_every_part();
    } while (chip_.now() < end_ &&
             (watched_ == nullptr || !(watched_->take_interrupt() || chip_.quiescent())));
  } catch (...) {
    failure_ = std::current_exception();
  }
}

FastScheduler::FastScheduler(const sc_core::sc_module_name& name, Chip& chip, uint32_t clock_mhz)
    : Scheduler(name, chip, clock_mhz) {
  SC_METHOD(run_chip);
  sensitive << started_;
  dont_initialize();
}

void FastScheduler::run_kernel() {
  started_.notify(sc_core::SC_ZERO_TIME);
  while (sc_core::sc_pending_activity_at_current_time()) sc_core::sc_start(sc_core::SC_ZERO_TIME);
  pass_time_until(chip_.now());
}

void FastScheduler::run_chip() {
  try {
    chip_.run_due_parts(end_, watched_);
  } catch (...) {
    failure_ = std::current_exception();
  }
}

}  // namespace tensim
