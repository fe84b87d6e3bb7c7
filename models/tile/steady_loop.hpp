#pragma once

#include <memory>
#include <optional>

#include "models/common/stepping.hpp"

namespace tensim {

class TensixTile;

// Finds that a tile's control state comes back after some cycles, tapes one such turn, and then
// plays the tape instead of stepping the parts. docs/performance.md has the reasoning.
class SteadyLoop {
 public:
  SteadyLoop(TensixTile& tile, Agenda& agenda);
  ~SteadyLoop();

  // The twin of Agenda::run_due().
  void run_until(Cycle end);
  Cycle cycles_played() const { return cycles_played_; }

 private:
  struct Turn;
  struct Attempt;
  static constexpr Cycle kShortestRest = 16384;

  bool reaches(Cycle cycle);
  bool reaches_likely_start(Cycle limit);
  void take_up(ControlState state, Cycle end);
  void record(Cycle end);
  void play(const ControlState& state, Cycle end);
  void give_up();

  TensixTile& tile_;
  Agenda& agenda_;
  std::unique_ptr<Attempt> attempt_;  // Null while it rests.
  Cycle rest_ = kShortestRest;
  Cycle rests_until_ = kNever;
  Cycle cycles_played_ = 0;
};

}  // namespace tensim
