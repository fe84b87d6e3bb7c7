// What a core, a thread or a unit is doing, and the sequence of those states.
#pragma once

#include <algorithm>

#include "models/common/stall.hpp"
#include "models/observe/parts.hpp"

namespace tensim::profile {

struct PartState {
  static constexpr uint32_t kNoPc = ~0U;

  StallReason reason = StallReason::idle;  // None while it is busy.
  // The instruction concerned. For a thread or a unit, where it was pushed.
  CoreId core = CoreId::brisc;
  uint32_t pc = kNoPc;
  uint32_t caller = 0;
  // The address that a core polls or is held up at, or of the semaphore that a SEMWAIT names first.
  uint32_t address = 0;

  bool operator==(const PartState&) const = default;
};

// Before any change, a core is in reset and everything else is idle.
constexpr PartState initial_state(Part part) {
  return {is_core(part) ? StallReason::reset : StallReason::idle};
}

// A stall of a core that ends by itself within a few cycles.
constexpr bool is_within_core(StallReason reason) {
  return reason >= StallReason::instruction_cache && reason <= StallReason::jitter;
}

class ChangeListener {
 public:
  // The part is in this state from cycle `at` until its next change.
  virtual void on_change(Part part, Cycle at, const PartState& state) = 0;

 protected:
  ~ChangeListener() = default;
};

// The states of one part, given in order of time. The last word on a cycle stands, so a change is
// passed on only when a later cycle comes up.
class StateSequence {
 public:
  StateSequence(Part part, ChangeListener& listener)
      : part_(part), listener_(&listener), delivered_(initial_state(part)), latest_(delivered_) {}

  // Work may overlap work that is under way.
  void work(Cycle at, uint32_t cycles, const PartState& state) {
    end_work_before(at);
    enter(at, state);
    works_until_ = std::max(works_until_, at + cycles);
    has_next_ = false;
  }

  // From `at`, or from the end of the work under way.
  void then(Cycle at, const PartState& state) {
    end_work_before(at);
    has_next_ = at < works_until_;
    if (has_next_) {
      next_ = state;
    } else {
      enter(at, state);
    }
  }

  void deliver_before(Cycle cycle) {
    end_work_before(cycle);
    if (latest_at_ < cycle) deliver();
  }

 private:
  void end_work_before(Cycle cycle) {
    if (!has_next_ || works_until_ >= cycle) return;
    has_next_ = false;
    enter(works_until_, next_);
  }

  void enter(Cycle at, const PartState& state) {
    if (at > latest_at_) deliver();
    latest_at_ = at;
    latest_ = state;
  }

  void deliver() {
    if (latest_ == delivered_) return;
    delivered_ = latest_;
    listener_->on_change(part_, latest_at_, latest_);
  }

  Part part_;
  bool has_next_ = false;
  ChangeListener* listener_;
  PartState delivered_;
  PartState latest_;
  PartState next_;
  Cycle latest_at_ = 0;
  Cycle works_until_ = 0;
};

}  // namespace tensim::profile
