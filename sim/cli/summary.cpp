#include "sim/cli/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/cli/profile_tables.hpp"
#include "sim/job/data/tensor_layout.hpp"
#include "sim/job/tile_set.hpp"

namespace tensim::cli {
namespace {

std::string describe(const Access& access) {
  const Site& site = access.site;
  std::string text;
  if (!access.role.empty()) text += fmt::format("  {}\n", access.role);
  text += fmt::format("    tile {},{} {} pc {:#x}: {}\n", site.tile.x, site.tile.y,
                      name_of(site.core), site.pc, site.instruction);
  for (const char* lead = "    at"; const SourceFrame& frame : access.source)
    text += fmt::format("{} {}\n", std::exchange(lead, "      in"), frame.place());
  return text;
}

bool differ_only_in_tile(const Access& a, const Access& b) {
  const auto rest = [](const Access& access) {
    return std::tie(access.role, access.site.core, access.site.pc, access.site.instruction,
                    access.source);
  };
  return a.site.tile != b.site.tile && rest(a) == rest(b);
}

// Tiles that stopped alike are described once.
std::string describe(std::vector<Access> accesses) {
  constexpr size_t kTilesPerLine = 12;
  std::string text;
  for (auto first = accesses.begin(); first != accesses.end();) {
    const Access& model = *first++;
    const auto others = std::stable_partition(first, accesses.end(), [&](const Access& access) {
      return differ_only_in_tile(model, access);
    });
    text += describe(model);
    for (size_t listed = 0; first != others; ++first) {
      if (listed++ % kTilesPerLine == 0) text += "    also on";
      const bool ends_line = listed % kTilesPerLine == 0 || first + 1 == others;
      text +=
          fmt::format(" {},{}{}", first->site.tile.x, first->site.tile.y, ends_line ? "\n" : "");
    }
  }
  return text;
}

// Empty when it is the one tile that runs.
std::string place_of(const Mismatch& mismatch, const Report& report) {
  if (mismatch.dram_channel) return fmt::format(" in DRAM channel {}", *mismatch.dram_channel);
  if (report.tiles.size() == 1 && report.tiles[0].tile == mismatch.place) return "";
  return " on " + job::describe(mismatch.place);
}

std::string describe(const Mismatch& mismatch, const std::string& place) {
  const FacePosition& at = mismatch.position;
  const std::string index =
      mismatch.index.empty() ? "" : fmt::format(" (index {})", job::bracketed(mismatch.index));
  return fmt::format(
      "\nmismatch: {} of {} values in '{}'{} are wrong\n"
      "  first at tile {}, face {}, row {}, column {}{}: got {}, expected {}\n",
      mismatch.wrong_values, mismatch.compared_values, mismatch.buffer, place, at.tile, at.face,
      at.row, at.column, index, mismatch.actual, mismatch.expected);
}

}  // namespace

std::string summary_of(const Report& report) {
  std::string text =
      fmt::format("{}: {} cycles\n", report.passed() ? "PASS" : "FAIL", report.cycles);
  for (const Finding& finding : report.findings) {
    text += fmt::format("\n{}{}: {}\n", finding.severity == Severity::warning ? "warning: " : "",
                        finding.kind, finding.message);
    text += describe(finding.accesses);
    if (!finding.fix.empty()) text += fmt::format("  fix: {}\n", finding.fix);
    if (finding.count > 1) text += fmt::format("  this happened {} times\n", finding.count);
  }
  for (const Mismatch& mismatch : report.mismatches) {
    text += describe(mismatch, place_of(mismatch, report));
  }
  if (!report.findings.empty()) return text;  // Timing says little about a run that was cut short.
  return text + profile_tables(report);
}

}  // namespace tensim::cli
