// Plays one tile's happenings to the views, as changes, slices and transfers.
#pragma once

#include <map>

#include "sim/job/view_options.hpp"
#include "sim/trace/happening.hpp"

namespace tensim::trace {

class TileLanes {
 public:
  TileLanes(GridPoint tile, Interval cycles, const Views& views)
      : tile_(tile), cycles_(cycles), views_(views) {}

  // All those of one cycle.
  void play(std::span<const Happening> happenings);
  // Ends whatever is still under way.
  void finish(Cycle end);

 private:
  struct OpenSlice {
    Cycle since = 0;
    std::optional<Moment> released_by = {};
  };

  void take(const Release& release);
  void take(const TransferStart& start);
  void take(const PacketDone& done);
  void take(const StateChange& change);
  void take(const WordChange& change);
  void take(const Issued& issued);
  void take(const Completed& completed);
  void show(Lane lane);
  void end_slice(Lane lane, Cycle end);
  void end_transfer(Transfer transfer, Cycle end);

  GridPoint tile_;
  Interval cycles_;
  const Views& views_;
  Cycle now_ = 0;
  LaneStates latest_ = initial_states();
  LaneStates shown_ = latest_;
  uint32_t changed_lanes_ = 0;
  std::array<uint32_t, kParts> words_{};
  std::array<OpenSlice, kLanes> open_;
  std::map<uint64_t, TransferStart> in_flight_;
};

}  // namespace tensim::trace
