// What a view is told. It hears of everything in one order, whichever scheduler runs: by cycle, and
// within a cycle by tile. Cycles are those that the user sees in reports.
#pragma once

#include <span>

#include "models/noc/packet.hpp"
#include "sim/profile/stalls.hpp"
#include "sim/trace/lanes.hpp"

namespace tensim::trace {

struct Moment {
  GridPoint tile;
  Lane lane = 0;
  Cycle at = 0;
};

// A stretch of a lane in one state that is not blank.
struct Slice {
  Moment start;
  Cycle cycles;
  const LaneState& state;
  std::optional<Moment> released_by;  // A cycle of another slice.
};

// One command to a NoC interface.
struct Transfer {
  Moment start;
  uint64_t number = 0;  // Within its tile.
  Packet::Kind kind = Packet::Kind::read;
  NocAddress remote;
  std::optional<GridPoint> multicast_to;
  uint32_t bytes = 0;
};

// A Tensix instruction that has passed its thread's wait gate.
struct Issued {
  uint8_t thread;
  uint32_t number;  // Within its thread.
  CoreId core;
  uint32_t pc;
  uint32_t word;
  uint32_t pushed_word;  // The MOP or REPLAY that it came from, or else the same.
  Cycle pushed_at;
  const SourceFrame* line;
};

struct Completed {
  uint8_t thread;
  uint32_t number;
  Cycle at;
};

// A finding or a wrong result, in the words that the terminal gets.
struct Remark {
  bool is_error;
  std::string text;
};

struct ProgramRun {
  std::string name;
  Cycle start = 0;
  Cycle end = 0;
  const profile::Stalls* stalls = nullptr;
  std::span<const Remark> remarks = {};
};

class View {
 public:
  virtual ~View() = default;

  // Also before the range of cycles, so that the states at its start are known.
  virtual void on_change(const Moment&, const LaneState&) {}
  // These two come as they end, cut to the range.
  virtual void on_slice(const Slice&) {}
  virtual void on_transfer(const Transfer&, Cycle /*end*/) {}
  virtual void on_issue(GridPoint, Cycle, const Issued&) {}
  // Perhaps more than once for an instruction, and for those that issued before the range.
  virtual void on_completion(GridPoint, const Completed&) {}
  virtual void on_program(const ProgramRun&) {}
  // Completes the file. `end` is the first cycle that it does not cover. Throws InputError.
  virtual void finish(Cycle end) = 0;
};

using Views = std::vector<std::unique_ptr<View>>;

}  // namespace tensim::trace
