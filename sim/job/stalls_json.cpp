#include "sim/job/stalls_json.hpp"

#include <nlohmann/json.hpp>

namespace tensim {
namespace {

using nlohmann::ordered_json;

ordered_json unless_empty(const std::string& text) {
  return text.empty() ? ordered_json() : ordered_json(text);
}

ordered_json breakdown_json(const profile::Breakdown& breakdown) {
  ordered_json stalls = ordered_json::object();
  for (const auto& [reason, cycles] : breakdown.stalls)
    stalls[std::string(name_of(reason))] = cycles;
  return {
      {"part", name_of(breakdown.part)}, {"busy", breakdown.busy}, {"stalls", std::move(stalls)}};
}

template <typename Item>
ordered_json array_of(const std::vector<Item>& items, ordered_json (*item_json)(const Item&)) {
  ordered_json array = ordered_json::array();
  for (const Item& item : items) array.push_back(item_json(item));
  return array;
}

ordered_json zone_json(const profile::ZoneStalls& zone) {
  return {{"core", name_of(zone.core)},
          {"name", zone.name},
          {"count", zone.count},
          {"cycles", zone.cycles},
          {"parts", array_of(zone.parts, breakdown_json)}};
}

ordered_json tile_json(const profile::TileStalls& tile) {
  return {{"tile", {tile.tile.x, tile.tile.y}},
          {"cycles", tile.cycles},
          {"parts", array_of(tile.parts, breakdown_json)},
          {"zones", array_of(tile.zones, zone_json)}};
}

ordered_json line_json(const profile::LineStalls& line) {
  ordered_json json = breakdown_json(line.cycles);
  json["source"] = unless_empty(line.source.file.empty() ? "" : line.source.place());
  json["function"] = unless_empty(line.source.function);
  json["pc"] = line.pc ? ordered_json(*line.pc) : ordered_json();
  json["waits_on"] = unless_empty(line.waits_on);
  return json;
}

ordered_json bottleneck_json(const profile::Bottleneck& found) {
  return {{"part", found.part},
          {"tile", found.tile ? ordered_json{found.tile->x, found.tile->y} : ordered_json()},
          {"reason", name_of(found.reason)},
          {"cycles", found.cycles},
          {"source", unless_empty(found.source)},
          {"sentence", found.sentence}};
}

ordered_json limit_json(const profile::Limit& limit) {
  return {{"resource", limit.resource},
          {"cycles", limit.cycles},
          {"data_tiles", limit.data_tiles},
          {"sentence", limit.sentence}};
}

}  // namespace

ordered_json stalls_json(const profile::Stalls& stalls) {
  return {{"cycles", stalls.cycles},
          {"bottleneck", stalls.bottleneck ? bottleneck_json(*stalls.bottleneck) : ordered_json()},
          {"limit", stalls.limit ? limit_json(*stalls.limit) : ordered_json()},
          {"tiles", array_of(stalls.tiles, tile_json)},
          {"lines", array_of(stalls.lines, line_json)}};
}

}  // namespace tensim
