#include "sim/job/tile_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "sim/input/text.hpp"

namespace tensim::job {
namespace {

constexpr const char* kForms = "needs the form [x, y] or [x1..x2, y1..y2], a list of those, or all";

// YamlValue takes a single value for a list of one, and this has to tell the two apart.
std::optional<std::string> text_if_single(const YamlValue& value) {
  try {
    return value.text();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::pair<unsigned, unsigned> read_range(const YamlValue& value) {
  const std::string text = value.text();
  const size_t dots = text.find("..");
  const auto bound = [&](const std::string& digits) {
    const int64_t number = parse_integer(boost::trim_copy(digits)).value_or(-1);
    if (number < 0 || number > UINT16_MAX) {
      value.fail("needs a coordinate or a range such as 1..4, not '" + text + "'");
    }
    return static_cast<unsigned>(number);
  };
  const unsigned first = bound(text.substr(0, dots));
  const unsigned last = dots == std::string::npos ? first : bound(text.substr(dots + 2));
  if (last < first) value.fail("has the range " + text + ", which runs backwards");
  return {first, last};
}

TileSet::Rectangle read_rectangle(const YamlValue& value) {
  const std::vector<YamlValue> items = value.items();
  if (items.size() != 2) value.fail(kForms);
  const auto [left, right] = read_range(items[0]);
  const auto [top, bottom] = read_range(items[1]);
  return {{left, top}, {right, bottom}, value.origin()};
}

void require_tensix(GridPoint tile, const ChipDescription& chip, const Origin& origin) {
  if (std::ranges::count(chip.tensix_columns, tile.x) == 0 ||
      std::ranges::count(chip.tensix_rows, tile.y) == 0) {
    origin.fail(fmt::format("{} has no Tensix tile at [{}, {}]; x is one of {} and y one of {}",
                            chip.name, tile.x, tile.y, fmt::join(chip.tensix_columns, " "),
                            fmt::join(chip.tensix_rows, " ")));
  }
}

void add_tiles(const TileSet::Rectangle& rectangle, const ChipDescription& chip,
               std::vector<GridPoint>& tiles) {
  const auto& [first, last, origin] = rectangle;
  for (const unsigned y : chip.tensix_rows) {
    for (const unsigned x : chip.tensix_columns) {
      if (x < first.x || x > last.x || y < first.y || y > last.y) continue;
      const GridPoint tile{x, y};
      if (std::ranges::count(tiles, tile) != 0)
        origin.fail(job::describe(tile) + " is listed twice");
      tiles.push_back(tile);
    }
  }
}

}  // namespace

TileSet read_tile_set(const YamlValue& value) {
  TileSet set{value.origin()};
  if (lower_case(text_if_single(value).value_or("")) == "all") return set;
  const std::vector<YamlValue> items = value.items();
  if (items.empty()) value.fail(kForms);
  for (const YamlValue& item : text_if_single(items[0]) ? std::vector{value} : items) {
    set.rectangles.push_back(read_rectangle(item));
  }
  return set;
}

std::vector<GridPoint> tiles_in(const TileSet& set, const ChipDescription& chip) {
  std::vector<GridPoint> tiles;
  if (set.rectangles.empty()) add_tiles({{0, 0}, {~0U, ~0U}, set.origin}, chip, tiles);
  for (const TileSet::Rectangle& rectangle : set.rectangles) {
    require_tensix(rectangle.first, chip, rectangle.origin);
    require_tensix(rectangle.last, chip, rectangle.origin);
    add_tiles(rectangle, chip, tiles);
  }
  return tiles;
}

std::string describe(GridPoint tile) { return fmt::format("tile {},{}", tile.x, tile.y); }

}  // namespace tensim::job
