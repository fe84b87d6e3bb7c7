// Where the cycles of a run went. docs/stalls.md explains the terms.
#pragma once

#include <string>
#include <vector>

#include "models/common/stall.hpp"
#include "models/observe/parts.hpp"
#include "sim/engine/finding.hpp"

namespace tensim::profile {

struct StallCycles {
  StallReason reason;
  Cycle cycles;
};

struct Breakdown {
  Part part;
  Cycle busy = 0;
  std::vector<StallCycles> stalls = {};  // The longest first.

  void add(StallReason reason, Cycle cycles);  // None is busy.
  void sort();
  Cycle total() const;
  Cycle cycles_of(StallReason reason) const;
};

// Every pass of one core through the zones of one name. Each part adds up to `cycles`.
struct ZoneStalls {
  CoreId core;
  std::string name;
  uint64_t count = 0;
  Cycle cycles = 0;
  std::vector<Breakdown> parts = {};  // That core, the threads and the units.
};

struct TileStalls {
  GridPoint tile;
  Cycle cycles = 0;
  std::vector<Breakdown> parts = {};  // In the order of Part. Each adds up to `cycles`.
  std::vector<ZoneStalls> zones = {};
};

// A part's cycles at one line of the user's, over all tiles.
struct LineStalls {
  Breakdown cycles;
  SourceFrame source = {};          // Empty if it is unknown, or the part had no instruction.
  std::optional<uint32_t> pc = {};  // Where there is an instruction but no source.
  std::string waits_on = {};        // "circular buffer 0", if it is always the same.

  // As precise as is known, or empty.
  std::string place() const;
};

struct Bottleneck {
  std::optional<GridPoint> tile;           // Empty for DRAM.
  std::string part;                        // A Part's name, or a Limit's resource.
  StallReason reason = StallReason::none;  // What most of those cycles are.
  Cycle cycles = 0;                        // In which it was not waiting for another part.
  std::string source = {};
  std::string sentence = {};
};

// The fewest cycles in which the hardware could do the work that the run did.
struct Limit {
  std::string resource;  // A unit's name, "noc0_in" to "noc1_out", or "dram".
  Cycle cycles = 0;
  double data_tiles = 0;  // The most that one Tensix tile packed, or unpacked if none packs.
  std::string sentence = {};
};

struct Stalls {
  Cycle cycles = 0;
  std::vector<TileStalls> tiles = {};  // Those on which a core ran, row by row.
  std::vector<LineStalls> lines = {};  // By part, and then the longest first.
  std::optional<Bottleneck> bottleneck = {};
  std::optional<Limit> limit = {};

  // Where the part spends the most cycles for that reason. Null if no instruction is concerned.
  const LineStalls* main_line(Part part, StallReason reason) const;
};

}  // namespace tensim::profile
