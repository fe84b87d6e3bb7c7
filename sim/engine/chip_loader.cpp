#include "sim/engine/chip_loader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/engine/built_in_chips.hpp"
#include "sim/engine/chip_parameters.hpp"
#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/input/yaml_value.hpp"

namespace tensim {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kFormat = 1;
constexpr int64_t kMaxChannelMebibytes = 64 << 10;  // What Wormhole's 36 address bits reach.
constexpr size_t kMaxBases = 64;

std::string_view name_of(Generation generation) {
  return generation == Generation::wormhole ? "wormhole" : "blackhole";
}

Generation generation_in(const YamlValue& value) {
  return value.choice({"blackhole", "wormhole"}) == 0 ? Generation::blackhole
                                                      : Generation::wormhole;
}

// This comes first: a newer file's keys would be reported as unknown.
void refuse_newer_format(const YamlValue& root) {
  for (const YamlValue& entry : root.entries()) {
    if (lower_case(entry.key()) != "format") continue;
    if (parse_integer(entry.text()).value_or(0) > kFormat) {
      entry.fail(fmt::format("is {}, which needs a newer tensim; this one reads format {}",
                             entry.text(), kFormat));
    }
    if (parse_integer(entry.text()) != kFormat)
      entry.fail(fmt::format("needs to be {}, not '{}'", kFormat, entry.text()));
  }
}

YamlRecord top_level_of(const YamlValue& root) {
  refuse_newer_format(root);
  std::vector<std::string_view> keys = {"format",        "base",           "name",
                                        "generation",    "tensix_columns", "tensix_rows",
                                        "dram_channels", "pcie_tile"};
  ChipDescription any{};
  for (const ChipParameter& parameter : parameters_of(any)) {
    const std::string_view key = parameter.section.empty() ? parameter.name : parameter.section;
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }
  return {root, keys};
}

unsigned coordinate_in(const YamlValue& value) {
  return static_cast<unsigned>(value.integer(0, kMaxGridSide - 1));
}

GridPoint place_in(const YamlValue& value) {
  const std::vector<YamlValue> pair = value.items();
  if (pair.size() != 2) value.fail("needs a place of the form [x, y]");
  return {coordinate_in(pair[0]), coordinate_in(pair[1])};
}

std::vector<unsigned> coordinates_in(const YamlValue& list) {
  std::vector<unsigned> coordinates;
  for (const YamlValue& item : list.items()) {
    const unsigned coordinate = coordinate_in(item);
    if (std::ranges::count(coordinates, coordinate) != 0)
      item.fail(fmt::format("lists {} twice", coordinate));
    coordinates.push_back(coordinate);
  }
  if (coordinates.empty()) list.fail("needs at least one coordinate");
  std::ranges::sort(coordinates);
  return coordinates;
}

std::vector<DramChannel> channels_in(const YamlValue& list) {
  std::vector<DramChannel> channels;
  for (const YamlValue& item : list.items()) {
    const YamlRecord record(item, {"mebibytes", "tiles"});
    const uint64_t mebibytes = record.get("mebibytes").integer(1, kMaxChannelMebibytes);
    DramChannel channel{{}, mebibytes << 20};
    for (const YamlValue& tile : record.get("tiles").items())
      channel.tiles.push_back(place_in(tile));
    if (channel.tiles.empty()) record.get("tiles").fail("needs at least one place");
    channels.push_back(std::move(channel));
  }
  return channels;
}

std::optional<GridPoint> place_taken_twice(const ChipDescription& chip) {
  std::vector<GridPoint> places = {chip.pcie_tile};
  for (const DramChannel& channel : chip.dram_channels)
    places.insert(places.end(), channel.tiles.begin(), channel.tiles.end());
  for (const GridPoint place : places) {
    if (std::ranges::count(places, place) > 1 ||
        (std::ranges::count(chip.tensix_columns, place.x) != 0 &&
         std::ranges::count(chip.tensix_rows, place.y) != 0)) {
      return place;
    }
  }
  return std::nullopt;
}

void read_places(const YamlRecord& file, ChipDescription& chip) {
  if (const auto list = file.find("tensix_columns")) chip.tensix_columns = coordinates_in(*list);
  if (const auto list = file.find("tensix_rows")) chip.tensix_rows = coordinates_in(*list);
  if (const auto list = file.find("dram_channels")) chip.dram_channels = channels_in(*list);
  if (const auto place = file.find("pcie_tile")) chip.pcie_tile = place_in(*place);

  // The base was sound, so one of this file's keys is to blame.
  const std::optional<GridPoint> clash = place_taken_twice(chip);
  if (!clash) return;
  for (const char* key : {"pcie_tile", "dram_channels", "tensix_columns", "tensix_rows"}) {
    if (const auto value = file.find(key)) {
      value->origin().fail(fmt::format(
          "two tiles are at [{}, {}]; 'tensix_columns' and 'tensix_rows', 'dram_channels' and "
          "'pcie_tile' must not share a place, whether given here or inherited",
          clash->x, clash->y));
    }
  }
}

void read_number(const YamlValue& value, const ChipParameter& parameter) {
  const int64_t number = value.integer(parameter.least, parameter.greatest);
  if (number % parameter.multiple_of != 0)
    value.fail(fmt::format("needs a multiple of {}, not {}", parameter.multiple_of, number));
  *parameter.value = static_cast<uint32_t>(number);
}

void read_numbers(const YamlRecord& file, ChipDescription& chip) {
  const std::vector<ChipParameter> parameters = parameters_of(chip);
  std::set<std::string_view> sections;
  for (const ChipParameter& parameter : parameters) sections.insert(parameter.section);
  for (const std::string_view section : sections) {
    const std::optional<YamlValue> mapping = file.find(section);
    if (!section.empty() && !mapping) continue;
    std::vector<std::string_view> keys;
    for (const ChipParameter& parameter : parameters) {
      if (parameter.section == section) keys.push_back(parameter.name);
    }
    const YamlRecord record = mapping ? YamlRecord(*mapping, keys) : file;
    for (const ChipParameter& parameter : parameters) {
      if (parameter.section != section) continue;
      if (const auto value = record.find(parameter.name)) read_number(*value, parameter);
    }
  }
}

ChipDescription overlaid(ChipDescription chip, const YamlRecord& file) {
  if (const auto name = file.find("name")) chip.name = name->text();
  if (const auto generation = file.find("generation")) chip.generation = generation_in(*generation);
  read_places(file, chip);
  read_numbers(file, chip);
  return chip;
}

// `chain` holds the files that inherit from this one, and gains it and its bases.
ChipDescription load_with_bases(const fs::path& path, std::vector<fs::path>& chain);

ChipDescription base_named(const YamlValue& base, const fs::path& heir,
                           std::vector<fs::path>& chain) {
  if (auto built_in = built_in_chip(lower_case(base.text()))) return *std::move(built_in);
  const fs::path path = heir.parent_path() / base.text();
  std::error_code ignored;
  if (!fs::exists(path, ignored)) {
    base.fail(
        fmt::format("is not blackhole or wormhole, and there is no file {}", display_path(path)));
  }
  base.origin().blame([&] { require_regular_file(path); });
  for (const fs::path& earlier : chain) {
    if (fs::equivalent(earlier, path, ignored))
      base.fail(fmt::format("makes a loop: {} would inherit from itself", display_path(earlier)));
  }
  if (chain.size() > kMaxBases) base.fail(fmt::format("is more than {} files deep", kMaxBases));
  return load_with_bases(path, chain);
}

ChipDescription load_with_bases(const fs::path& path, std::vector<fs::path>& chain) {
  chain.push_back(path);
  const YamlValue root = YamlValue::load(path);
  const YamlRecord file = top_level_of(root);
  const std::optional<YamlValue> base = file.find("base");
  const std::optional<YamlValue> generation = file.find("generation");
  if (!base && !generation)
    root.origin().fail("missing key 'base': blackhole, wormhole or another description's file");

  // Even a file that was complete when it was written needs a base, for parameters added since.
  ChipDescription chip = base ? base_named(*base, path, chain)
                              : built_in_chip(name_of(generation_in(*generation))).value();
  if (generation && generation_in(*generation) != chip.generation)
    generation->fail(fmt::format("differs from the base's, which is {}", name_of(chip.generation)));
  chip.name = path.stem().string();
  return overlaid(std::move(chip), file);
}

}  // namespace

std::optional<ChipDescription> built_in_chip(std::string_view name) {
  const auto parsed = [](std::string_view text, const char* file) {
    return top_level_of(YamlValue::built_in(text, file));
  };
  if (name != "blackhole" && name != "wormhole") return std::nullopt;
  static const ChipDescription blackhole =
      overlaid({}, parsed(kBlackholeYaml, "configs/blackhole.yaml"));
  if (name == "blackhole") return blackhole;
  static const ChipDescription wormhole =
      overlaid(blackhole, parsed(kWormholeYaml, "configs/wormhole.yaml"));
  return wormhole;
}

ChipDescription load_chip(const fs::path& file, std::set<fs::path>* files_read) {
  std::vector<fs::path> chain;
  ChipDescription chip = load_with_bases(file, chain);
  if (files_read != nullptr) files_read->insert(chain.begin(), chain.end());
  return chip;
}

}  // namespace tensim
