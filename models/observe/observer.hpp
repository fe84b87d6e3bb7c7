// How to listen to the models. A listener must change nothing in them.
#pragma once

#include <memory>
#include <vector>

#include "models/observe/events.hpp"

namespace tensim {

class Agenda;

// Hears of one tile or DRAM channel, in the order in which things happen there. The schedulers
// agree on that order, but not on how the events of different nodes interleave.
class NodeObserver {
 public:
  virtual ~NodeObserver() = default;

#define TENSIM_IGNORE(Event) \
  virtual void on(const event::Event&) {}
  TENSIM_EVENTS(TENSIM_IGNORE)
#undef TENSIM_IGNORE

  // Set it before observe() returns, to hear where the time goes.
  bool times_parts = false;
  // Likewise, to hear what the data goes through.
  bool follows_data = false;
};

inline bool is_timing(const NodeObserver* observer) {
  return rarely(observer != nullptr) && observer->times_parts;
}

inline bool is_following_data(const NodeObserver* observer) {
  return rarely(observer != nullptr) && observer->follows_data;
}

class ChipObserver {
 public:
  virtual ~ChipObserver() = default;
  // Called once for each node, before its first event; a DRAM channel goes by its first place.
  // `agenda.now()` is the cycle of each event. Returns null to ignore the node.
  virtual NodeObserver* observe(GridPoint place, const Agenda& agenda) = 0;
};

// Passes each event on to several observers.
class NodeObservers final : public NodeObserver {
 public:
  // Returns what the models should call: with one observer, that itself.
  NodeObserver* add(NodeObserver& observer) {
    observers_.push_back(&observer);
    times_parts |= observer.times_parts;
    follows_data |= observer.follows_data;
    return observers_.size() == 1 ? &observer : this;
  }

#define TENSIM_FORWARD(Event)                                       \
  void on(const event::Event& event) override {                     \
    for (NodeObserver * observer : observers_) observer->on(event); \
  }
  TENSIM_EVENTS(TENSIM_FORWARD)
#undef TENSIM_FORWARD

 private:
  std::vector<NodeObserver*> observers_;
};

}  // namespace tensim
