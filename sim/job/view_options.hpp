// Which views of a run to write, and of what. docs/views.md describes them.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "models/common/types.hpp"

namespace tensim {

// Both ends belong to it.
struct Interval {
  uint64_t first = 0;
  uint64_t last = kNever - 1;
  bool contains(uint64_t value) const { return value >= first && value <= last; }
};

struct TileArea {
  Interval x;
  Interval y;
  bool contains(GridPoint tile) const { return x.contains(tile.x) && y.contains(tile.y); }
};

struct ViewOptions {
  // Empty for none.
  std::filesystem::path trace = {};
  std::filesystem::path vcd = {};
  std::filesystem::path log = {};
  std::filesystem::path html = {};
  std::filesystem::path coverage = {};  // Of every tile and cycle.
  std::vector<TileArea> tiles = {};     // Empty for all.
  Interval cycles = {};

  std::vector<std::filesystem::path> files() const;
};

// "5", "5..9", "5.." or "..9".
std::optional<Interval> parse_interval(std::string_view text);
// "1,2" or "1..4,2..3".
std::optional<TileArea> parse_tile_area(std::string_view text);

// Each view can be written, and is neither another view nor one of `others`. Throws InputError.
void check_view_files(const ViewOptions& views, std::vector<std::filesystem::path> others);

}  // namespace tensim
