#include "sim/explain/finding_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tensim::explain {
namespace {

std::string text_of_frame(const SourceFrame& frame) {
  if (frame.file.empty()) return frame.function;
  return frame.function.empty() ? frame.place()
                                : fmt::format("{} ({})", frame.place(), frame.function);
}

bool are_alike(const Access& a, const Access& b) {
  const auto rest = [](const Access& access) {
    return std::tie(access.role, access.needs, access.site.core, access.site.pc,
                    access.site.instruction, access.source, access.callers);
  };
  return rest(a) == rest(b);
}

// Tiles that stopped alike are described once.
std::string text_of_waits(std::vector<Access> accesses) {
  constexpr size_t kTilesPerLine = 12;
  constexpr size_t kMaxShown = 40;
  std::string text;
  size_t shown = 0;
  for (auto first = accesses.begin(); first != accesses.end(); ++shown) {
    if (shown == kMaxShown)
      return text + fmt::format("  and {} more, which --report lists\n", accesses.end() - first);
    const Access& model = *first++;
    const auto others = std::stable_partition(
        first, accesses.end(), [&](const Access& access) { return are_alike(model, access); });
    text += text_of(model, model.is_history);
    std::vector<GridPoint> tiles;
    for (; first != others; ++first) {
      const GridPoint tile = first->site.tile;
      if (tile != model.site.tile && std::ranges::count(tiles, tile) == 0) tiles.push_back(tile);
    }
    for (size_t i = 0; i < tiles.size(); ++i) {
      const bool ends_line = (i + 1) % kTilesPerLine == 0 || i + 1 == tiles.size();
      text += fmt::format("{} {},{}{}", i % kTilesPerLine == 0 ? "    also on" : "", tiles[i].x,
                          tiles[i].y, ends_line ? "\n" : "");
    }
  }
  return text;
}

}  // namespace

std::string text_of(const Access& access, bool with_cycle) {
  const Site& site = access.site;
  std::string text;
  if (!access.role.empty()) text += fmt::format("  {}\n", access.role);
  text += fmt::format("    tile {},{} {} pc {:#x}{}: {}\n", site.tile.x, site.tile.y,
                      name_of(site.core), site.pc,
                      with_cycle ? fmt::format(" cycle {}", site.cycle) : "", site.instruction);
  for (const char* lead = "    at"; const SourceFrame& frame : access.source)
    text += fmt::format("{} {}\n", std::exchange(lead, "      in"), text_of_frame(frame));
  for (const SourceFrame& frame : access.callers)
    text += fmt::format("    called from {}\n", text_of_frame(frame));
  if (!access.needs.empty()) text += fmt::format("    needs {}\n", access.needs);
  return text;
}

std::string text_of(const std::vector<SuppressionUse>& uses) {
  uint64_t findings = 0;
  size_t unused = 0;
  for (const SuppressionUse& use : uses) {
    findings += use.findings;
    unused += use.findings == 0 ? 1 : 0;
  }
  return fmt::format(
      "suppressed: {} finding{}{}\n", findings, findings == 1 ? "" : "s",
      unused == 0 ? "" : fmt::format(" ({} of {} rules matched nothing)", unused, uses.size()));
}

std::string text_of(const Finding& finding) {
  std::string text =
      fmt::format("{}{}: {}\n", finding.severity == Severity::warning ? "warning: " : "",
                  finding.kind, finding.message);
  for (const std::string& cause : finding.causes)
    text += fmt::format("  likely cause: {}\n", cause);
  if (finding.kind == "hang") {
    text += text_of_waits(finding.accesses);
  } else {
    for (const Access& access : finding.accesses)
      text += text_of(access, finding.accesses.size() > 1);
  }
  if (!finding.fix.empty()) text += fmt::format("  fix: {}\n", finding.fix);
  if (finding.count > 1) text += fmt::format("  this happened {} times\n", finding.count);
  return text;
}

}  // namespace tensim::explain
