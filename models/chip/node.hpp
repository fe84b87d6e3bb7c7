#pragma once

#include "models/common/stepping.hpp"
#include "models/noc/network.hpp"
#include "models/observe/observer.hpp"

namespace tensim {

// Something on the grid that keeps its own time: a tile with cores, or a memory with its tiles.
// Nodes affect each other only through the network. The host reads and writes them between cycles.
class Node : public AddressSpace {
 public:
  // The next cycle to simulate.
  Cycle now() const { return agenda_.now(); }
  Cycle next_due() const { return agenda_.next_due(); }
  // Nothing can happen here any more without the host or a packet.
  bool quiescent() const { return agenda_.quiescent(); }

  // The two ways to advance, which end in the same state. Both throw Fault.
  virtual void step_every_part() { agenda_.run_all(); }
  // Stops early when quiescent, or after the cycle of an interrupting write.
  virtual void run_due_parts(Cycle end) { agenda_.run_due(end); }
  // Only as far as next_due().
  void skip_to(Cycle cycle) { agenda_.skip_to(cycle); }

  // The next write to this word of memory, or perhaps to another, interrupts.
  virtual void interrupt_on_write(uint32_t address) = 0;
  bool take_interrupt() { return agenda_.take_interrupt(); }

  void vary_delays(uint64_t seed, uint64_t identity) { agenda_.vary_delays(seed, identity); }

  void attach(ChipObserver& observer, GridPoint place) {
    if (NodeObserver* own = observer.observe(place, agenda_))
      announce_to(*(listener_ = observers_.add(*own)));
  }
  // For the host, with its read() or write().
  void announce(const event::HostAccess& access) {
    if (listener_ != nullptr) listener_->on(access);
  }

  // It has nothing to send or to receive.
  virtual bool is_off_network() const { return false; }
  // Tells of a packet before it arrives.
  virtual void expect(Arrival arrival) = 0;

 protected:
  virtual void announce_to(NodeObserver& observer) { agenda_.announce_to(observer); }
  // Call it at least a cycle before a node that is off the network turns to it.
  void note_wish_to_send() {
    if (stops_before_sending_) agenda_.interrupt();
  }

  Agenda agenda_;
  NodeObserver* listener_ = nullptr;

 private:
  friend class Chip;
  NodeObservers observers_;
  static constexpr size_t kInactive = SIZE_MAX;
  size_t active_index_ = kInactive;
  unsigned rank_ = 0;  // In order of first use, from 1. It decides between faults of one cycle.
  bool stops_before_sending_ = false;
};

}  // namespace tensim
