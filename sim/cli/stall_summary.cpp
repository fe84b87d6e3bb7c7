#include "sim/cli/stall_summary.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tensim::cli {
namespace {

using profile::Breakdown;

constexpr size_t kMostReasons = 3;
constexpr double kLeastLinedPercent = 5;

struct StallRow {
  std::string name;
  std::string busy;
  std::string stalls;
};

double percent_of(Cycle part, Cycle whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(std::max<Cycle>(whole, 1));
}

std::string line_of(const profile::Stalls& stalls, Part part, StallReason reason) {
  const profile::LineStalls* line = stalls.main_line(part, reason);
  if (line == nullptr) return "";
  return fmt::format(" at {}", std::filesystem::path(line->place()).filename().string());
}

// With `stalls`, the longest reason that has a line gets it.
StallRow stall_row(std::string name, const Breakdown& of, const profile::Stalls* stalls) {
  const Cycle total = of.total();
  std::vector<std::string> reasons;
  for (const auto& [reason, cycles] : of.stalls) {
    if (reasons.size() == kMostReasons || percent_of(cycles, total) < 1) break;
    const std::string line = stalls != nullptr && percent_of(cycles, total) >= kLeastLinedPercent
                                 ? line_of(*stalls, of.part, reason)
                                 : "";
    if (!line.empty()) stalls = nullptr;
    reasons.push_back(
        fmt::format("{} {:.0f}%{}", name_of(reason), percent_of(cycles, total), line));
  }
  return {std::move(name), fmt::format("{:.0f}%", percent_of(of.busy, total)),
          fmt::format("{}", fmt::join(reasons, ", "))};
}

std::string stall_table(const profile::Stalls& stalls, const profile::TileStalls& tile) {
  std::vector<StallRow> rows = {
      {stalls.tiles.size() > 1 ? fmt::format("tile {},{}", tile.tile.x, tile.tile.y) : "part",
       "works", "longest stalls"}};
  for (const Breakdown& of : tile.parts) {
    const bool only_serves = of.part == Part::config_unit || of.part == Part::scalar_unit;
    if (of.busy == 0 || only_serves) continue;
    rows.push_back(stall_row(std::string(name_of(of.part)), of, &stalls));
    for (const profile::ZoneStalls& zone : tile.zones) {
      if (part_of(zone.core) == of.part)
        rows.push_back(stall_row("  in " + zone.name, zone.parts.front(), nullptr));
    }
  }
  size_t width = 0;
  for (const StallRow& row : rows) width = std::max(width, row.name.size());
  std::string text = "\n";
  for (const StallRow& row : rows) {
    text += fmt::format("{:<{}} {:>6}{}{}\n", row.name, width, row.busy,
                        row.stalls.empty() ? "" : "  ", row.stalls);
  }
  return text;
}

}  // namespace

std::string stall_summary(const Report& report) {
  if (!report.stalls || !report.stalls->bottleneck) return "";
  const profile::Stalls& stalls = *report.stalls;
  const profile::Bottleneck& bottleneck = *stalls.bottleneck;
  std::string text = fmt::format("\n{}\n", bottleneck.sentence);
  if (stalls.limit) text += stalls.limit->sentence + "\n";
  const auto tile = std::ranges::find(stalls.tiles, bottleneck.tile.value_or(GridPoint()),
                                      &profile::TileStalls::tile);
  return text + stall_table(stalls, tile != stalls.tiles.end() ? *tile : stalls.tiles.front());
}

}  // namespace tensim::cli
