#pragma once

#include <algorithm>

#include "models/common/types.hpp"

namespace tensim {

// The wires from one router to the next, or between a router and its tile: a flit in each cycle,
// whatever its virtual channel. Packets with data take turns. A lone header passes between their
// flits, which costs the next of them a cycle.
//
// Each function returns the cycle in which the header crosses. `channel_free_at` is when the
// packet's own virtual channel lets it.
class Link {
 public:
  // Other channels can use the time for which this packet waits for its own.
  Cycle share(Cycle now, Cycle channel_free_at, uint32_t flits) {
    if (flits == 1) return pass(now, channel_free_at);
    const Cycle turn = std::max(now, free_at_);
    free_at_ = turn + flits;
    return std::max(turn, channel_free_at);
  }

  // At a tile, which handles the data of one packet at a time. The packet has the link for `lead`
  // cycles before its header.
  Cycle take(Cycle now, Cycle channel_free_at, uint32_t flits, uint32_t lead = 0) {
    if (flits == 1) return pass(now, channel_free_at) + lead;
    const Cycle start = std::max({now, channel_free_at, free_at_}) + lead;
    free_at_ = start + flits;
    return start;
  }

 private:
  Cycle pass(Cycle now, Cycle channel_free_at) {
    if (free_at_ > now) ++free_at_;
    const Cycle start = std::max(now, next_header_at_);
    if (channel_free_at > start) return channel_free_at;
    next_header_at_ = start + 1;
    return start;
  }

  Cycle free_at_ = 0;
  Cycle next_header_at_ = 0;
};

}  // namespace tensim
