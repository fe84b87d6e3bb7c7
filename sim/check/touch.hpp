// One access, as the checker remembers it: small, and turned into words only for a finding.
#pragma once

#include "models/isa/instructions.hpp"
#include "sim/check/clock.hpp"

namespace tensim::check {

enum class Actor : uint8_t {
  nobody,
  instruction,
  load,
  store,
  noc_read,  // These three are placed where they were started.
  noc_write,
  noc_atomic,
  mover,
  host,
};

enum class Order : uint8_t {
  finished,  // Before the other access, whatever the timing.
  started,   // Issued or sent before it, but it need not have finished.
  none,
};

struct Touch {
  Time time = 0;
  Cycle cycle = 0;
  Actor actor = Actor::nobody;
  bool auto_synced = false;  // A core's access that Auto TTSync tracks.
  uint32_t pc = 0;
  uint32_t caller = 0;
  uint32_t word = 0;  // The instruction, or the address of a load or store.
  NodeId node = 0;
  Lane lane = 0;  // In which it finishes.
  CoreId core = CoreId::brisc;

  explicit operator bool() const { return actor != Actor::nobody; }
  bool by_core() const { return actor == Actor::load || actor == Actor::store; }
  bool by_instruction() const { return actor == Actor::instruction; }
  // These three are for an instruction.
  unsigned thread() const { return thread_of_lane(lane); }
  ThreadLane unit() const { return unit_of_lane(lane); }
  isa::Opcode opcode() const { return isa::opcode_of(word); }

  bool same_agent(const Touch& other) const {
    return node == other.node && first_lane_of(lane) == first_lane_of(other.lane);
  }
  // A core's access and an instruction of the thread that it feeds.
  bool feeds(const Touch& instruction) const {
    return by_core() && instruction.by_instruction() && instruction.core == core;
  }

  bool finished_before(const Clock& clock) const { return clock.knows(node, lane, time); }
  bool started_before(const Clock& clock) const {
    return clock.knows(node, first_lane_of(lane), time);
  }
  // For an instruction of the clock's own tile.
  bool only_by_mutex_before(const Clock& clock) const {
    return clock[signalled_lane(thread())] < time && time <= clock[lane_of(thread())];
  }
  Order order(const Clock& clock) const {
    if (finished_before(clock)) return Order::finished;
    return started_before(clock) ? Order::started : Order::none;
  }
};

// An access as it happens, with all that is known to come before it.
struct Act {
  Touch touch;
  const Clock& clock;
};

}  // namespace tensim::check
