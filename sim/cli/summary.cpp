#include "sim/cli/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/cli/profile_tables.hpp"
#include "sim/cli/stall_summary.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/job/data/tensor_layout.hpp"
#include "sim/job/tile_set.hpp"

namespace tensim::cli {
namespace {

// Empty when it is the one tile that runs.
std::string place_of(const Mismatch& mismatch, const Report& report) {
  if (mismatch.dram_channel) return fmt::format(" in DRAM channel {}", *mismatch.dram_channel);
  if (report.tiles.size() == 1 && report.tiles[0].tile == mismatch.place) return "";
  return " on " + job::describe(mismatch.place);
}

// A change is from the run without jitter.
std::string describe(const Mismatch& mismatch, const Report& report, bool is_change) {
  const FacePosition& at = mismatch.position;
  const std::string index =
      mismatch.index.empty() ? "" : fmt::format(" (index {})", job::bracketed(mismatch.index));
  std::string text = fmt::format(
      "\n{}: {} of {} values in '{}'{} {}\n"
      "  first at tile {}, face {}, row {}, column {}{}: got {}, {} {}\n",
      is_change ? "difference" : "mismatch", mismatch.wrong_values, mismatch.compared_values,
      mismatch.buffer, place_of(mismatch, report), is_change ? "changed" : "are wrong", at.tile,
      at.face, at.row, at.column, index, mismatch.actual, is_change ? "without jitter" : "expected",
      mismatch.expected);
  for (const Access& writer : mismatch.writers) text += explain::text_of(writer, true);
  return text;
}

std::string describe(const JitterRuns& runs, const Report& report, const std::string& command) {
  const std::string seeds =
      fmt::format("seeds {} to {}", runs.first_seed, runs.first_seed + runs.runs - 1);
  if (runs.differing_seeds.empty())
    return fmt::format("\njitter: {} all end as the run without jitter does\n", seeds);
  std::string text = fmt::format(
      "\njitter: {} of {} runs ({}) end differently. The first, described below, is\n  {} --jitter "
      "{}\n",
      runs.differing_seeds.size(), runs.runs, seeds, command, runs.differing_seeds.front());
  for (const Finding& finding : runs.findings) {
    const auto is_same = [&](const Finding& known) {
      return known.kind == finding.kind && known.message == finding.message;
    };
    if (std::ranges::none_of(report.findings, is_same))
      text += fmt::format("\n{}", explain::text_of(finding));
  }
  for (const Mismatch& change : runs.changes) text += describe(change, report, true);
  if (runs.findings.empty() && runs.changes.empty())
    text += "\nthat run finishes, with no finding\n";
  return text;
}

}  // namespace

std::string summary_of(const Report& report, const std::string& command) {
  std::string text =
      fmt::format("{}: {} cycles\n", report.passed() ? "PASS" : "FAIL", report.cycles);
  for (const Finding& finding : report.findings)
    text += fmt::format("\n{}", explain::text_of(finding));
  if (!report.suppressions.empty())
    text += fmt::format("\n{}", explain::text_of(report.suppressions));
  for (const Mismatch& mismatch : report.mismatches) text += describe(mismatch, report, false);
  if (report.jitter_runs) text += describe(*report.jitter_runs, report, command);
  // Timing says little about a run that was cut short, and would bury why another failed.
  const bool only_wrong = exit_status_of(report) == kExitWrongResult && !report.jitter_runs;
  return report.passed() || only_wrong ? text + stall_summary(report) + profile_tables(report)
                                       : text;
}

}  // namespace tensim::cli
