// What a tile's watch files with the timeline, to be played back in order of time.
#pragma once

#include <variant>

#include "sim/trace/view.hpp"

namespace tensim::trace {

// Something that may end a wait. The last one before the wait ends is taken for its cause.
struct Release {
  Moment cause;
  uint16_t parts = UINT16_MAX;  // A bit for each part that it can concern.
  // It concerns waits for one of these reasons, and waits on one of these bytes.
  std::array<StallReason, 3> reasons = {};
  uint64_t address = 0;
  uint32_t bytes = 0;
};

struct TransferStart {
  Transfer transfer;
  uint32_t packets;
};

// One packet of a transfer has done all that it has to.
struct PacketDone {
  uint64_t transfer;
};

struct StateChange {
  Lane lane;
  LaneState state;
};

// A thread or a unit can go from one instruction of a MOP to the next in the same state.
struct WordChange {
  Lane lane;
  uint32_t word;
};

struct Happening {
  // Within a cycle they are played in this order.
  using What =
      std::variant<Release, TransferStart, PacketDone, StateChange, WordChange, Issued, Completed>;

  Cycle at;
  GridPoint tile;
  What what;
};

}  // namespace tensim::trace
