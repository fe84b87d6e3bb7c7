#include "sim/engine/scheduler.hpp"

#include <algorithm>

namespace tensim {

Scheduler::Scheduler(const sc_core::sc_module_name& name, uint32_t clock_mhz)
    : sc_module(name), period_(1e6 / clock_mhz, sc_core::SC_PS) {}

void Scheduler::include(TensixTile& tile) {
  if (std::ranges::find(tiles_, &tile) != tiles_.end()) return;
  tile.skip_to(now_);
  tiles_.push_back(&tile);
}

bool Scheduler::quiescent() const { return std::ranges::all_of(tiles_, &TensixTile::quiescent); }

void Scheduler::run(Cycle end, TensixTile* watched) {
  if (!failure_ && end > now_) {
    end_ = end;
    watched_ = watched;
    run_kernel();
  }
  if (failure_) std::rethrow_exception(failure_);
}

void Scheduler::pass_time_until(Cycle cycle) const {
  // SystemC's time is 64 bits of picoseconds, and simply stops when they run out.
  const Cycle representable =
      std::min<Cycle>(cycle, sc_core::sc_max_time().value() / period_.value() - 1);
  const auto target = sc_core::sc_time::from_value(representable * period_.value());
  if (target > sc_core::sc_time_stamp()) sc_core::sc_start(target - sc_core::sc_time_stamp());
}

// The rising edge comes in the middle of each period.
ClockedScheduler::ClockedScheduler(const sc_core::sc_module_name& name, uint32_t clock_mhz)
    : Scheduler(name, clock_mhz), clock_("clock", period_, 0.5, sc_core::SC_ZERO_TIME, false) {
  SC_METHOD(on_edge);
  sensitive << clock_.posedge_event();
  dont_initialize();
}

void ClockedScheduler::run_kernel() { pass_time_until(end_); }

void ClockedScheduler::on_edge() {
  try {
    for (TensixTile* tile : tiles_) tile->step_every_part();
    ++now_;
  } catch (...) {
    failure_ = std::current_exception();
  }
  if (failure_ || (watched_ != nullptr && (watched_->take_interrupt() || quiescent())))
    sc_core::sc_pause();
}

FastScheduler::FastScheduler(const sc_core::sc_module_name& name, uint32_t clock_mhz)
    : Scheduler(name, clock_mhz) {
  SC_METHOD(run_tiles);
  sensitive << started_;
  dont_initialize();
}

void FastScheduler::run_kernel() {
  started_.notify(sc_core::SC_ZERO_TIME);
  while (sc_core::sc_pending_activity_at_current_time()) sc_core::sc_start(sc_core::SC_ZERO_TIME);
  pass_time_until(now_);
}

void FastScheduler::run_tiles() {
  // The watched tile goes first, because it may bring the end forward for the others.
  if (watched_ != nullptr) run_tile(*watched_);
  for (TensixTile* tile : tiles_) run_tile(*tile);
  if (failure_) {
    now_ = end_;
    return;
  }
  if (watched_ != nullptr && quiescent())
    end_ = std::ranges::max(tiles_, {}, &TensixTile::now)->now();
  now_ = end_;
  for (TensixTile* tile : tiles_) tile->skip_to(now_);
}

void FastScheduler::run_tile(TensixTile& tile) {
  try {
    while (tile.now() < end_ && !tile.quiescent()) {
      tile.run_due_parts(end_);
      if (tile.take_interrupt() && &tile == watched_) end_ = tile.now();
    }
  } catch (...) {
    // Tiles that run later stop short of this cycle, so the earliest fault is the one that stays.
    failure_ = std::current_exception();
    end_ = tile.now();
  }
}

}  // namespace tensim
