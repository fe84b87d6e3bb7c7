// Watches a chip, and puts what its tiles do into one order of time for the views. It holds only
// the last few cycles.
#pragma once

#include <map>

#include "sim/profile/stall_accounting.hpp"
#include "sim/trace/tile_lanes.hpp"

namespace tensim::trace {

class TileWatch;

class Timeline final : public ChipObserver {
 public:
  Timeline(Chip& chip, const ViewOptions& options, const Views& views);
  ~Timeline() override;

  NodeObserver* observe(GridPoint place, const Agenda& agenda) override;

  // The simulator's cycles between these two do not count. Other code may be loaded meanwhile.
  void pause();
  void resume();
  // Plays all that is known.
  void catch_up();
  // Plays the rest, and returns the first cycle that the views do not cover.
  Cycle finish();

  // The user's number for a cycle of the simulator.
  Cycle shown(Cycle cycle) const { return std::min(cycle, paused_at_) - hidden_cycles_; }
  bool is_paused() const { return paused_at_ != kNever; }

  // For the watches.
  void file(const Happening& happening) { filed_.push_back(happening); }
  void catch_up_if_due();
  // Null if it is unknown. It lasts as long as the timeline.
  const SourceFrame* line_of(const Site& site);

  profile::LineAt line_at;

 private:
  struct Tile {
    std::unique_ptr<TileWatch> watch;
    TileLanes lanes;
  };

  void flush_watches();
  void play_before(Cycle end);

  Chip& chip_;
  ViewOptions options_;
  const Views& views_;
  std::map<unsigned, Tile> tiles_;
  std::vector<std::unique_ptr<NodeObserver>> other_nodes_;
  std::vector<Happening> filed_;
  std::map<std::string, SourceFrame> lines_;
  Cycle next_catch_up_ = 0;
  Cycle paused_at_ = kNever;
  Cycle hidden_cycles_ = 0;
};

}  // namespace tensim::trace
