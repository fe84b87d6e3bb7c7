#include "sim/cli/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/cli/saved_report.hpp"
#include "sim/input/files.hpp"

namespace tensim::cli {
namespace {

// A change by reason is left out if it is less than this share of the run or the zone.
constexpr double kLeastShare = 0.01;
constexpr size_t kMostChangesOfRun = 12;
constexpr size_t kMostChangesOfZone = 4;

struct Change {
  std::string name;
  std::optional<double> before;
  std::optional<double> after;
  bool shows_ratio = false;

  double difference() const { return after.value_or(0) - before.value_or(0); }
};

class ComparisonTable {
 public:
  void add(Change change) { rows_.push_back(std::move(change)); }

  // The largest changes first. That a part has less time left over says nothing new.
  void add_reasons(const CyclesByReason& before, const CyclesByReason& after, double cycles,
                   size_t most) {
    std::map<CyclesByReason::key_type, std::pair<double, double>> both;
    for (const auto& [key, value] : before) both[key].first = value;
    for (const auto& [key, value] : after) both[key].second = value;
    std::vector<Change> changes;
    for (const auto& [key, values] : both) {
      const auto& [part, reason] = key;
      const double size = std::abs(values.second - values.first);
      if (reason == "idle" || reason == "reset" || reason == "finished") continue;
      if (size > 0 && size >= kLeastShare * cycles)
        changes.push_back({fmt::format("  {} {}", part, reason), values.first, values.second});
    }
    std::ranges::stable_sort(changes, {},
                             [](const Change& change) { return -std::abs(change.difference()); });
    changes.resize(std::min(changes.size(), most));
    std::ranges::move(changes, std::back_inserter(rows_));
  }

  std::string text() const {
    size_t width = 0;
    for (const Change& row : rows_) width = std::max(width, row.name.size());
    const auto line = [width](const auto& name, const auto& a, const auto& b, const auto& change) {
      return fmt::format("{:<{}} {:>11} {:>11} {:>11}", name, width, a, b, change);
    };
    const auto cell = [](std::optional<double> value) {
      return value ? fmt::format("{:.0f}", *value) : "-";
    };
    std::string text = line("cycles", "A", "B", "change") + "\n";
    for (const Change& row : rows_) {
      const bool in_both = row.before && row.after;
      const std::string lone = row.before ? "only in A" : "only in B";
      text += line(row.name, cell(row.before), cell(row.after),
                   in_both ? fmt::format("{:+.0f}", row.difference()) : lone);
      if (in_both && row.shows_ratio && *row.before > 0)
        text += fmt::format(" {:>+8.1f}%", 100 * row.difference() / *row.before);
      text += "\n";
    }
    return text;
  }

 private:
  std::vector<Change> rows_;
};

const SavedZone* counterpart(const SavedZone& zone, const SavedReport& other) {
  const auto found = std::ranges::find_if(other.zones, [&](const SavedZone& known) {
    return known.core == zone.core && known.name == zone.name;
  });
  return found == other.zones.end() ? nullptr : &*found;
}

void add_zone(const SavedZone* before, const SavedZone* after, ComparisonTable& table) {
  const SavedZone& either = before != nullptr ? *before : *after;
  Change change{fmt::format("{} zone {}", either.core, either.name), {}, {}, true};
  if (before != nullptr) change.before = before->cycles;
  if (after != nullptr) change.after = after->cycles;
  table.add(change);
  if (before == nullptr || after == nullptr) return;
  if (std::round(before->count) != std::round(after->count))
    table.add({"  (passes)", before->count, after->count});
  if (before->reasons.empty() || after->reasons.empty()) return;
  table.add_reasons(before->reasons, after->reasons, std::max(before->cycles, after->cycles),
                    kMostChangesOfZone);
}

std::string heading_of(char letter, const std::filesystem::path& file, const SavedReport& report) {
  std::string text = fmt::format("{}: {}\n", letter, display_path(file));
  if (!report.passed) text += "   This run failed.\n";
  if (report.dropped_zones) text += "   Some zones closed after a core's log was full.\n";
  if (report.tiles > 1)
    text += fmt::format("   Figures are means over its {} Tensix tiles.\n", report.tiles);
  if (!report.has_stalls) text += "   It has no stall accounting.\n";
  for (const std::string& note : report.notes) text += fmt::format("   {}\n", note);
  return text;
}

}  // namespace

std::string comparison_of(const std::filesystem::path& first, const std::filesystem::path& second) {
  const SavedReport a = read_saved_report(first);
  const SavedReport b = read_saved_report(second);
  ComparisonTable table;
  table.add({"whole run", a.cycles, b.cycles, true});
  const double cycles = std::max(a.cycles, b.cycles);
  if (a.has_stalls && b.has_stalls) {
    table.add_reasons(a.reasons, b.reasons, cycles, kMostChangesOfRun);
  } else if (!a.utilisation.empty() && !b.utilisation.empty()) {
    table.add_reasons(a.utilisation, b.utilisation, cycles, kMostChangesOfRun);
  }
  for (const SavedZone& zone : a.zones) add_zone(&zone, counterpart(zone, b), table);
  for (const SavedZone& zone : b.zones) {
    if (counterpart(zone, a) == nullptr) add_zone(nullptr, &zone, table);
  }
  return heading_of('A', first, a) + heading_of('B', second, b) + "\n" + table.text();
}

}  // namespace tensim::cli
