// A packet on its way, and the virtual channels that it crosses and holds.
#pragma once

#include <array>

#include "models/noc/route.hpp"

namespace tensim {

struct Flight;

// The packets whose headers are at one input of a router. Only the first can move on.
struct FlightQueue {
  Flight* first = nullptr;
  Flight* last = nullptr;
  Cycle drained_at = 0;  // The cycle after the tail of the one before it has left.

  // Returns true if it is the first.
  bool add(Flight& flight);
};

// One virtual channel of a link, with its buffer at the far end.
struct VirtualChannel {
  Cycle free_at = 0;
  uint32_t held_flits = 0;
  Flight* waiting = nullptr;  // For room in the buffer, in order of arrival.
  FlightQueue queue;
};

struct Flight {
  // A router's channels of one number. A packet changes to the second of a link's pair as it wraps
  // around the torus, so that those which wait for each other never close a ring.
  enum Port : uint8_t { along_x = 0, along_y = 2, to_tile = 4, from_tile = 5, kPorts = 6 };

  Cycle ready_at = 0;  // When its header reaches the router.
  Cycle due = 0;       // When it next tries to move on.
  Flight* next_due = nullptr;
  FlightQueue* queue = nullptr;
  Flight* behind = nullptr;
  VirtualChannel* channels = nullptr;  // Those of its number, by router and port.
  uint16_t router = 0;
  uint16_t flits = 0;
  Route route;
  bool multicast = false;
  bool entered = false;
  bool wrapped = false;  // On the axis that it is moving along.

  // A long packet lies in the buffers of the last `span` channels that its header has crossed.
  uint16_t flits_per_buffer = 0;
  uint16_t span = 0;
  uint8_t first_held = 0;
  uint8_t crossed = 0;
  std::array<uint16_t, 2 * kMaxGridSide> path;

  Flight* next_waiting = nullptr;
  uint64_t rank = 0;  // Breaks ties.
  std::shared_ptr<const Packet> packet;
};

inline bool FlightQueue::add(Flight& flight) {
  flight.queue = this;
  flight.behind = nullptr;
  (first == nullptr ? first : last->behind) = &flight;
  last = &flight;
  return first == &flight;
}

}  // namespace tensim
