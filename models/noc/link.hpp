#pragma once

#include <algorithm>
#include <array>

#include "models/common/types.hpp"

namespace tensim {

// The wires from one router to the next, or between a router and its tile: a flit in each cycle,
// whatever its virtual channel. Packets with data take turns. A lone header passes between their
// flits, which costs the next of them a cycle.
//
// share() and take() return the cycle in which the header crosses. `channel_free_at` is when the
// packet's own virtual channel lets it.
class Link {
 public:
  enum Cargo : uint8_t { kData, kLoneHeader };

  // Other channels can use the time for which this packet waits for its own.
  Cycle share(Cycle now, Cycle channel_free_at, uint32_t flits) {
    if (flits == 1) return pass(now, channel_free_at);
    const Cycle turn = std::max(now, free_at_[kData]);
    free_at_[kData] = turn + flits;
    return std::max(turn, channel_free_at);
  }

  // At a tile, which handles the data of one packet at a time. The packet has the link for `lead`
  // cycles before its header.
  Cycle take(Cycle now, Cycle channel_free_at, uint32_t flits, uint32_t lead = 0) {
    if (flits == 1) return pass(now, channel_free_at) + lead;
    const Cycle start = std::max({now, channel_free_at, free_at_[kData]}) + lead;
    free_at_[kData] = start + flits;
    return start;
  }

  bool is_free(Cycle now, Cargo cargo) const { return free_at_[cargo] <= now; }
  // What share() does when the link and the channel are free.
  void share_free(Cycle now, Cargo cargo, uint32_t flits) {
    delay_data(now);
    free_at_[cargo] = now + flits;
  }

 private:
  void delay_data(Cycle now) { free_at_[kData] += static_cast<Cycle>(free_at_[kData] > now); }

  Cycle pass(Cycle now, Cycle channel_free_at) {
    delay_data(now);
    const Cycle start = std::max(now, free_at_[kLoneHeader]);
    if (channel_free_at > start) return channel_free_at;
    free_at_[kLoneHeader] = start + 1;
    return start;
  }

  std::array<Cycle, 2> free_at_{};  // For each cargo.
};

}  // namespace tensim
