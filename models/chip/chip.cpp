#include "models/chip/chip.hpp"

#include <fmt/format.h>

namespace tensim {

Chip::Chip(const sc_core::sc_module_name& name, const ChipDescription& description)
    : sc_module(name), tiles_("tiles") {
  const std::vector<unsigned>& columns = description.tensix_columns;
  const std::vector<unsigned>& rows = description.tensix_rows;
  tiles_.init(columns.size() * rows.size(), [&](const char*, size_t index) {
    const GridPoint place{columns[index % columns.size()], rows[index / columns.size()]};
    return new TensixTile(fmt::format("tile_{}_{}", place.x, place.y).c_str(), place, description);
  });
}

TensixTile& Chip::tile(GridPoint place) {
  for (TensixTile& candidate : tiles_) {
    if (candidate.place() == place) return candidate;
  }
  throw_not_modelled(
      fmt::format("the tile at {},{}, which is not a Tensix tile", place.x, place.y));
}

}  // namespace tensim
