#include "sim/cli/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/data/tensor_layout.hpp"

namespace tensim::cli {
namespace {

std::string describe(const Access& access) {
  const Site& site = access.site;
  std::string text;
  if (!access.role.empty()) text += fmt::format("  {}\n", access.role);
  text += fmt::format("    tile {},{} {} pc {:#x}: {}\n", site.tile.x, site.tile.y,
                      name_of(site.core), site.pc, site.instruction);
  if (!access.source.user.empty()) text += fmt::format("    at {}\n", access.source.user);
  for (const std::string& line : access.source.inlined) text += fmt::format("      in {}\n", line);
  return text;
}

std::string describe(const Mismatch& mismatch) {
  const FacePosition& at = mismatch.position;
  const std::string index =
      mismatch.index.empty() ? "" : fmt::format(" (index {})", job::bracketed(mismatch.index));
  return fmt::format(
      "\nmismatch: {} of {} values in '{}' are wrong\n"
      "  first at tile {}, face {}, row {}, column {}{}: got {}, expected {}\n",
      mismatch.wrong_values, mismatch.compared_values, mismatch.buffer, at.tile, at.face, at.row,
      at.column, index, mismatch.actual, mismatch.expected);
}

std::string zone_table(const TileProfile& profile) {
  if (profile.zones.empty()) return "";
  size_t width = std::string_view("zone").size();
  for (const ZoneTotal& zone : profile.zones) width = std::max(width, zone.name.size());
  const auto row = [width](auto core, auto name, auto count, auto cycles) {
    return fmt::format("{:<12} {:<{}} {:>7} {:>11}\n", core, name, width, count, cycles);
  };
  std::string text = "\n";
  text += row("core", "zone", "count", "cycles");
  for (const ZoneTotal& zone : profile.zones) {
    text += row(name_of(zone.core), zone.name, zone.count, zone.cycles);
  }
  if (profile.dropped_zones != 0) {
    text += fmt::format("warning: {} more zones closed after a core's log was full\n",
                        profile.dropped_zones);
  }
  return text;
}

std::string unit_table(const TileProfile& profile, Cycle cycles) {
  std::string text = fmt::format("\n{:<12} {:>11} {:>12}\n", "unit", "busy cycles", "utilisation");
  for (const auto& [unit, busy] : profile.units) {
    const double share =
        static_cast<double>(busy) / static_cast<double>(std::max<Cycle>(cycles, 1));
    text += fmt::format("{:<12} {:>11} {:>11.1f}%\n", unit, busy, 100 * share);
  }
  return text;
}

}  // namespace

std::string summary_of(const Report& report) {
  std::string text =
      fmt::format("{}: {} cycles\n", report.passed() ? "PASS" : "FAIL", report.cycles);
  for (const Finding& finding : report.findings) {
    text += fmt::format("\n{}: {}\n", finding.kind, finding.message);
    for (const Access& access : finding.accesses) text += describe(access);
  }
  for (const Mismatch& mismatch : report.mismatches) text += describe(mismatch);
  if (!report.findings.empty()) return text;  // Timing says little about a run that was cut short.
  for (const TileProfile& profile : report.tiles) {
    text += zone_table(profile) + unit_table(profile, report.cycles);
  }
  return text;
}

}  // namespace tensim::cli
