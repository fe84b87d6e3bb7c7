// A packet on its way, and the virtual channels that it crosses and holds.
#pragma once

#include <array>

#include "models/noc/route.hpp"

namespace tensim {

struct Flight;

// Of one class: a pair, and another for the packets that have wrapped around the torus.
inline constexpr unsigned kChannelsPerLink = 4;

// One virtual channel of a link, with its buffer at the far end. Two fill a line of the host's
// cache.
struct alignas(32) VirtualChannel {
  static constexpr uint32_t kNobody = ~0U;

  Cycle free_at = 0;
  // The packets whose headers are in the buffer. Only the first can move on.
  Flight* first = nullptr;
  Cycle drained_at = 0;  // The cycle after the tail of the one before it has left.
  uint32_t held_flits = 0;
  uint32_t waiting = kNobody;  // The number of the first flight that waits for room.

  // Returns true if it is the first.
  bool add(Flight& flight);
  void remove_first();
};

// The fields that every hop needs come first, in one line of the host's cache.
struct alignas(64) Flight {
  Cycle ready_at = 0;  // When its header reaches the router.
  Cycle due = 0;       // When it next tries to move on.
  Flight* next_due = nullptr;
  VirtualChannel* buffer = nullptr;    // Where its header is. Null for a multicast's copy.
  Flight* behind = nullptr;            // In that buffer.
  VirtualChannel* channels = nullptr;  // Those of its number.
  uint16_t next_channel = 0;           // Among those. Where no hop comes next, any of its router's.
  uint16_t flits = 0;
  uint16_t flits_per_buffer = 0;
  uint8_t hops = 0;        // Of a unicast that has entered, still to make along this axis.
  uint8_t later_hops = 0;  // And along the other.
  bool entered = false;
  bool multicast = false;
  // A long packet lies in the buffers of the last `span` channels that its header has crossed.
  uint8_t span = 0;
  uint8_t first_held = 0;
  uint8_t crossed = 0;
  bool changes_channel = false;  // A response may, at each hop.

  uint64_t rank = 0;  // Breaks ties.
  PacketRef packet;
  Route route;
  uint16_t sender = 0;  // Routers, for a request whose channel is chosen as it enters.
  uint16_t target = 0;
  bool has_chosen_channel = false;
  std::array<uint16_t, 2 * kMaxGridSide> path;
  Flight* last_behind = nullptr;  // Only for the first in a buffer, if it is not alone.
  uint32_t number = 0;
  uint32_t next_waiting = VirtualChannel::kNobody;

  // Twice the router, and one more along Y.
  unsigned output() const { return next_channel / kChannelsPerLink; }
  unsigned router() const { return output() / 2; }
};

inline bool VirtualChannel::add(Flight& flight) {
  flight.buffer = this;
  if (first == nullptr) [[likely]] {
    first = &flight;
    return true;
  }
  (first->behind == nullptr ? first : first->last_behind)->behind = &flight;
  first->last_behind = &flight;
  return false;
}

inline void VirtualChannel::remove_first() {
  Flight& leaving = *first;
  first = leaving.behind;
  if (first == nullptr) [[likely]]
    return;
  first->last_behind = leaving.last_behind;
  leaving.behind = nullptr;
}

}  // namespace tensim
