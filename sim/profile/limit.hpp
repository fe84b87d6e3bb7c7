// How fast the hardware could do a run's work, if its busiest resource never had to wait.
#pragma once

#include "models/chip/chip_description.hpp"
#include "sim/profile/tile_ledger.hpp"

namespace tensim::profile {

// The cycles that one resource needs for what went through it.
struct Load {
  std::string resource;
  std::optional<GridPoint> tile;
  Cycle cycles = 0;
};

// A part's or a resource's name within a sentence.
std::string phrase_for(std::string_view name);

class LimitFinder {
 public:
  explicit LimitFinder(const ChipDescription& chip) : chip_(chip) {}

  void add_tile(const TileStalls& tile, const TileWork& work);
  void add_dram_channel(uint64_t bytes);

  // Empty if no data moved.
  std::optional<Limit> limit(Cycle run_cycles) const;
  // Among the NoC's ports and the DRAM channels.
  const Load& busiest_path() const { return path_; }

 private:
  const ChipDescription& chip_;
  Load unit_;
  Load path_;
  uint64_t most_packed_ = 0;
  uint64_t most_unpacked_ = 0;
};

}  // namespace tensim::profile
