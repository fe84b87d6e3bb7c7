#include "sim/cli/profile_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tensim::cli {
namespace {

constexpr size_t kTileWidth = 7;

std::string tile_cell(GridPoint tile) {
  return fmt::format("{:<{}}", fmt::format("{},{}", tile.x, tile.y), kTileWidth);
}

std::string tile_heading() { return fmt::format("{:<{}}", "tile", kTileWidth); }

std::string percentage(Cycle busy, Cycle cycles) {
  const double share = static_cast<double>(busy) / static_cast<double>(std::max<Cycle>(cycles, 1));
  return fmt::format("{:.1f}%", 100 * share);
}

std::string zone_table(const std::vector<TileProfile>& tiles) {
  size_t width = std::string_view("zone").size();
  uint64_t dropped = 0;
  for (const TileProfile& profile : tiles) {
    for (const ZoneTotal& zone : profile.zones) width = std::max(width, zone.name.size());
    dropped += profile.dropped_zones;
  }
  const auto row = [&](const std::string& tile, auto core, auto name, auto count, auto cycles) {
    return fmt::format("{}{:<12} {:<{}} {:>7} {:>11}\n", tiles.size() > 1 ? tile : "", core, name,
                       width, count, cycles);
  };
  std::string text;
  for (const TileProfile& profile : tiles) {
    for (const ZoneTotal& zone : profile.zones) {
      text += row(tile_cell(profile.tile), name_of(zone.core), zone.name, zone.count, zone.cycles);
    }
  }
  if (text.empty()) return "";
  if (dropped != 0) {
    text += fmt::format("warning: {} more zones closed after a core's log was full\n", dropped);
  }
  return fmt::format("\n{}{}", row(tile_heading(), "core", "zone", "count", "cycles"), text);
}

std::string row_per_unit(const TileProfile& profile, Cycle cycles) {
  std::string text = fmt::format("\n{:<12} {:>11} {:>12}\n", "unit", "busy cycles", "utilisation");
  for (const auto& [unit, busy] : profile.units) {
    text += fmt::format("{:<12} {:>11} {:>12}\n", unit, busy, percentage(busy, cycles));
  }
  return text;
}

// With a column for each unit that is busy anywhere.
std::string row_per_tile(const std::vector<TileProfile>& tiles, Cycle cycles) {
  std::string heading = tile_heading();
  std::vector<std::string> rows(tiles.size());
  std::ranges::transform(tiles, rows.begin(), tile_cell, &TileProfile::tile);
  for (size_t unit = 0; unit < tiles[0].units.size(); ++unit) {
    const auto busy = [unit](const TileProfile& tile) { return tile.units[unit].busy_cycles; };
    if (std::ranges::none_of(tiles, busy)) continue;
    const std::string& name = tiles[0].units[unit].unit;
    const size_t width = std::max(name.size(), std::string_view("100.0%").size());
    heading += fmt::format(" {:>{}}", name, width);
    for (size_t i = 0; i < tiles.size(); ++i) {
      rows[i] += fmt::format(" {:>{}}", percentage(busy(tiles[i]), cycles), width);
    }
  }
  return fmt::format("\nutilisation\n{}\n{}\n", heading, fmt::join(rows, "\n"));
}

}  // namespace

std::string profile_tables(const Report& report) {
  const std::vector<TileProfile>& tiles = report.tiles;
  if (tiles.empty()) return "";
  return zone_table(tiles) + (tiles.size() == 1 ? row_per_unit(tiles[0], report.cycles)
                                                : row_per_tile(tiles, report.cycles));
}

}  // namespace tensim::cli
