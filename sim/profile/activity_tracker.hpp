// Turns a tile's events into one unbroken sequence of states for each core, thread and unit.
#pragma once

#include <optional>
#include <vector>

#include "models/observe/observer.hpp"
#include "sim/profile/core_tracker.hpp"

namespace tensim::profile {

// Derive from it, override on_change(), and call the base of any on() that you override. Both
// schedulers give the same changes. Those of one part come in order, at most one for a cycle. They
// come late: a loop is known to poll only after a turn of it.
class ActivityTracker : public NodeObserver, protected ChangeListener {
 public:
  explicit ActivityTracker(const Agenda& agenda);

  // Delivers what is known of the cycles before `now`, and returns the cycle before which every
  // change has come. It does not affect what the changes are.
  Cycle catch_up(Cycle now);
  // At the end of a run: delivers every change before `now`. A half-seen polling turn counts as
  // work.
  void flush(Cycle now);

  using NodeObserver::on;
  void on(const event::Activity& event) override;
  void on(const event::CoreReset& event) override;
  void on(const event::CoreExecute& event) override;
  void on(const event::CoreStall& event) override;
  void on(const event::StoreOffered& event) override;
  void on(const event::CoreParked& event) override;
  void on(const event::CoreUnparked& event) override;

 protected:
  Cycle now() const { return agenda_.now(); }

 private:
  // A thread that is stalled with an instruction for a unit.
  struct Demand {
    std::optional<Part> unit;
    PartState stall;
    bool operator==(const Demand&) const = default;
  };

  StateSequence& states_of(Part part) { return others_[index_of(part) - kCores]; }
  void set_demand(unsigned thread, const Demand& demand);
  void update_unit(Part unit);

  const Agenda& agenda_;
  std::vector<CoreTracker> cores_;
  std::vector<StateSequence> others_;
  std::array<Demand, kThreads> demands_;
  std::array<PartState, kParts> own_states_;  // What each unit last said of itself.
};

}  // namespace tensim::profile
