#pragma once

#include <memory>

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
  struct Attempt;
  static constexpr Cycle kShortestRest = 16384;

  bool reaches(Cycle cycle);
  void search(Cycle end);
  void consider(uint64_t outline);
  void record();
  void play(Cycle end);
  void start_over();
  void give_up();

  TensixTile& tile_;
  Agenda& agenda_;
  std::unique_ptr<Attempt> attempt_;  // Null while it rests.
  Cycle rest_ = kShortestRest;
  Cycle rests_until_ = kNever;
  Cycle cycles_played_ = 0;
};

}  // namespace tensim
