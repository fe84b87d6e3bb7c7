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
      l1_bytes_(chip.l1_bytes),
      any_tensix_tile_{chip.tensix_columns.at(0), chip.tensix_rows.at(0)} {
  const auto make_room_for = [this](GridPoint place) {
    columns_ = std::max(columns_, place.x + 1);
    rows_ = std::max(rows_, place.y + 1);
  };
  make_room_for({std::ranges::max(chip.tensix_columns), std::ranges::max(chip.tensix_rows)});
  make_room_for(chip.pcie_tile);
  for (const DramChannel& channel : chip.dram_channels)
    std::ranges::for_each(channel.tiles, make_room_for);

  kinds_.resize(places());
  channels_.resize(places());
  for (unsigned index = 0; index < places(); ++index) {
    if (is_ethernet_place(generation_, place_of(index))) kinds_[index] = TileKind::ethernet;
    if (place_of(index) == arc_place(generation_)) kinds_[index] = TileKind::arc;
  }
  for (const unsigned y : chip.tensix_rows) {
    for (const unsigned x : chip.tensix_columns) kinds_[index_of({x, y})] = TileKind::tensix;
  }
  for (const DramChannel& channel : chip.dram_channels) {
    for (const GridPoint place : channel.tiles) {
      kinds_[index_of(place)] = TileKind::dram;
      channels_[index_of(place)] = channel_bytes_.size();
    }
    channel_bytes_.push_back(channel.bytes);
  }
  kinds_[index_of(chip.pcie_tile)] = TileKind::pcie;
}

GridPoint Floorplan::place_at(unsigned noc, GridPoint coordinates) const {
  if (coordinates.x >= columns_ || coordinates.y >= rows_) {
    throw_undefined(fmt::format("{},{} is outside the NoC, which has {} columns and {} rows",
                                coordinates.x, coordinates.y, columns_, rows_));
  }
  return mirrored_for(noc, coordinates);
}

uint32_t Floorplan::node_id(unsigned noc, GridPoint place) const {
  const GridPoint own = mirrored_for(noc, place);
  const uint32_t routes_x_first = noc == 0 ? 1 : 0;
  return own.x | own.y << 6 | columns_ << 12 | rows_ << 19 | routes_x_first << 28;
}

TileKind Floorplan::modelled_kind_at(GridPoint place) const {
  const TileKind kind = kind_at(place_at(0, place));
  if (kind == TileKind::other) {
    throw_not_modelled(fmt::format(
        "the tile at {},{}, which is not a Tensix, DRAM, PCI Express, Ethernet or ARC tile",
        place.x, place.y));
  }
  return kind;
}

void Floorplan::check_memory(GridPoint place, uint64_t address, uint64_t count) const {
  if (kind_at(place) == TileKind::tensix) check_within("L1", l1_bytes_, address, count);
  if (kind_at(place) == TileKind::ethernet)
    check_within("L1", ethernet_l1_bytes(generation_), address, count);
  if (kind_at(place) == TileKind::dram)
    check_within("DRAM", channel_bytes_[channel_at(place)], address, count);
}

}  // namespace tensim
