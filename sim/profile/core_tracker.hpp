// The states of one core, in which a polling loop is a single stall.
#pragma once

#include <vector>

#include "models/observe/events.hpp"
#include "sim/profile/polling.hpp"

namespace tensim::profile {

// Whatever follows a read is held back until it is known not to be a turn of a polling loop. The
// turn that finds its condition met counts as work.
class CoreTracker {
 public:
  CoreTracker(CoreId core, ChangeListener& listener) : states_(part_of(core), listener) {}

  void on(const event::CoreExecute& event, Cycle now);
  void on(const event::CoreStall& event, Cycle now);
  void on(const event::StoreOffered& event, Cycle now);
  void on(const event::CoreParked& event, Cycle now);
  void on(const event::CoreReset& event, Cycle now);
  void unpark() { resuming_ = true; }

  // As in ActivityTracker.
  Cycle catch_up(Cycle now);
  void release_held_steps() { release(held_.size()); }

 private:
  void read(const CoreStep& step);
  void hold(const CoreStep& step);
  void release(size_t steps);
  void commit(const CoreStep& step);
  void enter_stall(Cycle now);
  void wait_from(Cycle at, const PartState& state);

  StateSequence states_;
  std::vector<CoreStep> held_;
  bool waiting_ = false;   // The state before the held steps is that of a loop that waits.
  bool resuming_ = false;  // It was parked, and has not reached its next read.
  // Of the stall under way, if any.
  PartState stall_{StallReason::none};
  StallReason store_refusal_ = StallReason::none;
  uint32_t refused_address_ = 0;
};

}  // namespace tensim::profile
