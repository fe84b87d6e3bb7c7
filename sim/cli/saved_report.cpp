#include "sim/cli/saved_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"

namespace tensim::cli {
namespace {

using nlohmann::json;

constexpr unsigned kMaxReportMebibytes = 256;

// Each getter throws a json::exception or a std::domain_error that says what is wrong.
const json::array_t& list_at(const json& object, const char* key) {
  static const json::array_t kNone;
  if (!object.contains(key)) return kNone;
  if (!object[key].is_array()) throw std::domain_error(fmt::format("'{}' is not a list", key));
  return object[key].get_ref<const json::array_t&>();
}

double count_at(const json& object, const std::string& key) {
  const json& value = object.at(key);
  if (!value.is_number() || value < 0)
    throw std::domain_error(fmt::format("'{}' is not a number from 0 up", key));
  return value.get<double>();
}

void add_reasons(const json& owner, double weight, CyclesByReason& reasons) {
  for (const json& part : list_at(owner, "parts")) {
    const auto name = part.at("part").get<std::string>();
    reasons[{name, "busy"}] += weight * count_at(part, "busy");
    const json& stalls = part.at("stalls");
    for (const auto& stall : stalls.items())
      reasons[{name, stall.key()}] += weight * count_at(stalls, stall.key());
  }
}

// Calls visit(zone, total, weight), so that the weights of a zone's tiles add up to 1.
template <typename Visit>
void for_each_zone(const json& owner, std::vector<SavedZone>& totals, Visit visit) {
  using Key = std::pair<std::string, std::string>;
  const auto key_of = [](const json& zone) {
    return Key(zone.at("core").get<std::string>(), zone.at("name").get<std::string>());
  };
  std::map<Key, double> tiles_with;
  for (const json& tile : list_at(owner, "tiles")) {
    for (const json& zone : list_at(tile, "zones")) ++tiles_with[key_of(zone)];
  }
  for (const json& tile : list_at(owner, "tiles")) {
    for (const json& zone : list_at(tile, "zones")) {
      const Key key = key_of(zone);
      auto total = std::ranges::find_if(totals, [&](const SavedZone& known) {
        return known.core == key.first && known.name == key.second;
      });
      if (total == totals.end()) total = totals.insert(total, {key.first, key.second});
      visit(zone, *total, 1 / tiles_with[key]);
    }
  }
}

void add_counts(const json& zone, SavedZone& total, double weight) {
  total.count += weight * count_at(zone, "count");
  total.cycles += weight * count_at(zone, "cycles");
}

void read_stalls(const json& stalls, SavedReport& report) {
  report.has_stalls = true;
  const json::array_t& tiles = list_at(stalls, "tiles");
  report.tiles = std::max(report.tiles, tiles.size());
  for (const json& tile : tiles)
    add_reasons(tile, 1 / static_cast<double>(tiles.size()), report.reasons);
  // Without ELFs a report has its zones only here.
  const bool has_zones = !report.zones.empty();
  for_each_zone(stalls, report.zones, [=](const json& zone, SavedZone& total, double weight) {
    if (!has_zones) add_counts(zone, total, weight);
    add_reasons(zone, weight, total.reasons);
  });
  for (const char* key : {"bottleneck", "limit"}) {
    if (stalls.contains(key) && !stalls[key].is_null())
      report.notes.push_back(stalls[key].at("sentence").get<std::string>());
  }
}

SavedReport report_in(const json& root) {
  SavedReport report;
  report.passed = root.at("passed").get<bool>();
  report.cycles = count_at(root, "cycles");
  const json::array_t& tiles = list_at(root, "tiles");
  report.tiles = tiles.size();
  for (const json& tile : tiles) {
    report.dropped_zones |= tile.value("dropped_zones", 0.0) != 0;
    for (const json& unit : list_at(tile, "units")) {
      report.utilisation[{unit.at("name").get<std::string>(), "busy"}] +=
          count_at(unit, "busy_cycles") / static_cast<double>(tiles.size());
    }
  }
  for_each_zone(root, report.zones, add_counts);
  if (root.contains("settings")) {
    for (const auto& setting : root["settings"].items()) {
      report.notes.push_back(
          fmt::format("--set {}={:.0f}", setting.key(), count_at(root["settings"], setting.key())));
    }
  }
  if (root.contains("stalls") && !root["stalls"].is_null()) read_stalls(root["stalls"], report);
  return report;
}

// Without the library's "[json.exception.parse_error.101] ".
std::string_view problem_in(const std::exception& error) {
  const std::string_view text = error.what();
  return text.starts_with('[') ? text.substr(text.find(' ') + 1) : text;
}

}  // namespace

SavedReport read_saved_report(const std::filesystem::path& file) {
  const std::string text = read_file(file, kMaxReportMebibytes);
  const std::string name = display_path(file);
  const auto refusal = [&](std::string_view problem) {
    return InputError(fmt::format("{}: is not a tensim report: {}", name, problem));
  };
  try {
    const json root = json::parse(text);
    if (!root.contains("format")) throw refusal("it has no 'format'");
    if (const double format = count_at(root, "format"); format > 1) {
      throw InputError(fmt::format(
          "{}: has format {}, which needs a newer tensim; this one reads format 1", name, format));
    }
    return report_in(root);
  } catch (const json::exception& error) {
    throw refusal(problem_in(error));
  } catch (const std::domain_error& error) {
    throw refusal(error.what());
  }
}

}  // namespace tensim::cli
