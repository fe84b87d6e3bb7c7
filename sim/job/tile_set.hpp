// The value of a `tile` key: one tile, a rectangle, a list of those, or the whole grid.
#pragma once

#include <vector>

#include "models/chip/chip_description.hpp"
#include "sim/input/yaml_value.hpp"

namespace tensim::job {

struct TileSet {
  struct Rectangle {
    GridPoint first;
    GridPoint last;
    Origin origin;
  };

  Origin origin;
  std::vector<Rectangle> rectangles = {};  // Empty for every tile of the chip.
};

// Both throw InputError.
TileSet read_tile_set(const YamlValue& value);
// In the order written, and row by row within a rectangle.
std::vector<GridPoint> tiles_in(const TileSet& set, const ChipDescription& chip);

// "tile 1,2"
std::string describe(GridPoint tile);

}  // namespace tensim::job
