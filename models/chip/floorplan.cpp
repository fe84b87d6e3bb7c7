#include "models/chip/floorplan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/common/fault.hpp"
#include "models/memory/sparse_memory.hpp"

namespace tensim {
namespace {

bool is_ethernet_place(Generation generation, GridPoint place) {
  if (generation == Generation::wormhole)
    return (place.y == 0 || place.y == 6) && place.x < 10 && place.x % 5 != 0;
  return place.y == 1 && place.x >= 1 && place.x <= 16 && place.x != 8 && place.x != 9;
}

}  // namespace

Floorplan::Floorplan(const ChipDescription& chip)
    : generation_(chip.generation),
      columns_(chip.noc.columns),
      rows_(chip.noc.rows),
      any_tensix_tile_{chip.tensix_columns.at(0), chip.tensix_rows.at(0)} {
  const auto make_room_for = [this](GridPoint place) {
    columns_ = std::max(columns_, place.x + 1);
    rows_ = std::max(rows_, place.y + 1);
  };
  make_room_for({std::ranges::max(chip.tensix_columns), std::ranges::max(chip.tensix_rows)});
  make_room_for(chip.pcie_tile);
  for (const DramChannel& channel : chip.dram_channels)
    std::ranges::for_each(channel.tiles, make_room_for);

  sites_.resize(places());
  for (unsigned index = 0; index < places(); ++index) {
    if (is_ethernet_place(generation_, place_of(index)))
      sites_[index] = {ethernet_l1_bytes(generation_), 0, TileKind::ethernet};
    if (place_of(index) == arc_place(generation_)) sites_[index] = {.kind = TileKind::arc};
  }
  for (const unsigned y : chip.tensix_rows) {
    for (const unsigned x : chip.tensix_columns)
      sites_[index_of({x, y})] = {chip.l1_bytes, 0, TileKind::tensix};
  }
  for (uint16_t number = 0; const DramChannel& channel : chip.dram_channels) {
    for (const GridPoint place : channel.tiles)
      sites_[index_of(place)] = {channel.bytes, number, TileKind::dram};
    ++number;
  }
  sites_[index_of(chip.pcie_tile)] = {.kind = TileKind::pcie};
}

uint32_t Floorplan::node_id(unsigned noc, GridPoint place) const {
  const GridPoint own = mirrored_for(noc, place);
  const uint32_t routes_x_first = noc == 0 ? 1 : 0;
  return own.x | own.y << 6 | columns_ << 12 | rows_ << 19 | routes_x_first << 28;
}

void Floorplan::throw_outside(GridPoint coordinates) const {
  throw_undefined(fmt::format("{},{} is outside the NoC, which has {} columns and {} rows",
                              coordinates.x, coordinates.y, columns_, rows_));
}

void Floorplan::throw_not_modelled_at(GridPoint place) {
  throw_not_modelled(fmt::format(
      "the tile at {},{}, which is not a Tensix, DRAM, PCI Express, Ethernet or ARC tile", place.x,
      place.y));
}

// Any other tile checks its own addresses.
void Floorplan::refuse_access(GridPoint place, uint64_t address, uint64_t count) const {
  const uint64_t bytes = sites_[index_of(place)].memory_bytes;
  if (has_cores(place)) check_within("L1", bytes, address, count);
  if (kind_at(place) == TileKind::dram) check_within("DRAM", bytes, address, count);
}

}  // namespace tensim
