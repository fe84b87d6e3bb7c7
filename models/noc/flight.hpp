// A packet on its way, and the virtual channels that it crosses and holds.
#pragma once

#include <array>
#include <utility>

#include "models/noc/link.hpp"
#include "models/noc/route.hpp"

namespace tensim {

struct Flight;

// A link into a router, whose channels share that router's pool of buffers.
struct alignas(32) BufferedLink : Link {
  int32_t held_flits = 0;  // By all of them.
};

// Flights that wait for the same thing. Each input has at most one that does, so serving them in
// order is round-robin arbitration.
struct WaitingLine {
  Flight* first = nullptr;

  bool empty() const { return first == nullptr; }
  // The first leaves the line, and true is returned. Any other flight joins it.
  bool take_turn(Flight& flight);
};

// One virtual channel of a link, with its buffer at the far end.
struct alignas(64) VirtualChannel {
  Cycle free_at = 0;
  // The packets whose headers are in the buffer. Only the first can move on.
  Flight* first = nullptr;
  Cycle drained_at = 0;  // The cycle after the tail of the one before it has left.
  WaitingLine waiting;   // For room.
  BufferedLink* link = nullptr;
  // Where a packet goes from the buffer. One that comes from a tile counts as moving along X.
  VirtualChannel* straight_on = nullptr;
  VirtualChannel* round_corner = nullptr;
  int32_t held_flits = 0;
  int16_t to_twin = 0;  // How far off the channel is that a packet may take instead, if any.

  // Returns true if it is the first.
  bool add(Flight& flight);
  void remove_first();
  void hold(int32_t flits) {
    held_flits += flits;
    link->held_flits += flits;
  }
};

// The fields that every hop needs come first, in one line of the host's cache.
struct alignas(64) Flight {
  Cycle ready_at = 0;  // When its header reaches the router.
  Cycle due = 0;       // When it next tries to move on.
  Flight* next_due = nullptr;
  VirtualChannel* buffer = nullptr;  // Where its header is. Null for a multicast's copy.
  Flight* behind = nullptr;          // In that buffer.
  VirtualChannel* next_channel = nullptr;
  uint16_t flits = 0;
  uint16_t flits_per_buffer = 0;
  Link::Cargo cargo = Link::kData;
  uint8_t hops = 0;        // Of a unicast that has entered, still to make along this axis.
  uint8_t later_hops = 0;  // And along the other.
  uint8_t span = 0;        // Of `held`.
  uint8_t oldest = 0;      // In `held`.
  bool entered = false;
  bool multicast = false;
  bool has_chosen_channel = false;  // A request without a static one does, as it enters.
  Packet::Kind kind = Packet::Kind::read;

  uint64_t rank = 0;  // Breaks ties.
  PacketRef packet;
  VirtualChannel* channels = nullptr;  // Those of its number.
  Route route;
  uint16_t sender = 0;          // A router, like the next.
  uint16_t target = 0;          // For a multicast, the one that it has reached.
  uint32_t starved_cycles = 0;  // What the narrowest buffer on its way so far has cost it.
  // A long packet lies in the buffers of the last `span` channels that its header has crossed.
  // These are they, round and round; null before it has come that far.
  std::array<VirtualChannel*, 2 * kMaxGridSide> held{};
  Flight* last_behind = nullptr;  // Only for the first in a buffer, if it is not alone.
  Flight* next_waiting = nullptr;

  // Returns the oldest, whose place it takes.
  VirtualChannel* replace_oldest(VirtualChannel* newest) {
    const unsigned index = oldest;
    oldest = index + 1 == span ? 0 : index + 1;
    return std::exchange(held[index], newest);
  }

  // It has crossed the channel.
  void steer_after(const VirtualChannel& channel) {
    next_channel = channel.straight_on;
    if (--hops != 0) [[likely]]
      return;
    hops = std::exchange(later_hops, 0);
    next_channel = channel.round_corner;
  }
};

inline bool WaitingLine::take_turn(Flight& flight) {
  if (first == &flight) {
    first = flight.next_waiting;
    return true;
  }
  Flight** end = &first;
  while (*end != nullptr) end = &(*end)->next_waiting;
  *end = &flight;
  flight.next_waiting = nullptr;
  return false;
}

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
