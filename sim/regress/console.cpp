#include "sim/regress/console.hpp"

#include <fmt/format.h>

#include <sstream>

#include "sim/regress/names.hpp"

namespace tensim::regress {
namespace {

std::string excerpt_of(const std::string& log) {
  constexpr int kLines = 20;
  std::istringstream lines(log);
  std::string text;
  int number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    if (number == kLines) return text + "  | ...\n";
    text += (line.empty() ? "  |" : "  | " + line) + "\n";
  }
  return text;
}

std::string failure_text(const Result& result) {
  std::string text = fmt::format("\nFAILED {}\n  {}\n", result.name, remark_on(result));
  if (result.outcome != kPass) text += excerpt_of(result.log);
  if (!result.folder.empty()) text += fmt::format("  files: {}\n", result.folder);
  return text + fmt::format("  reproduce: {}\n", result.command);
}

std::string totals_of(const Summary& summary) {
  std::map<std::string, size_t> remarks;
  for (const Result& result : summary.results) {
    if (result.passed && result.outcome != kPass) {
      ++remarks["expected to fail"];
    } else if (verdict_of(result) != kPass || !result.passed) {
      ++remarks[verdict_of(result) == kPass ? "passed unexpectedly" : verdict_of(result)];
    }
  }
  if (!summary.vanished.empty()) remarks[kVanished] = summary.vanished.size();
  std::string details;
  for (const auto& [remark, count] : remarks) {
    details += fmt::format("{}{} {}", details.empty() ? " (" : ", ", count, remark);
  }
  return fmt::format("{}{}: {} passed, {} failed{} in {:.1f} s\n",
                     summary.failures() == 0 ? "PASS" : "FAIL",
                     summary.shard.count == 1 ? "" : " of shard " + summary.shard.text(),
                     summary.results.size() - summary.failures(), summary.failures(),
                     details.empty() ? "" : details + ")", summary.seconds);
}

}  // namespace

const std::string& verdict_of(const Result& result) {
  return result.baseline.empty() || result.baseline == "same" ? result.outcome : result.baseline;
}

std::string remark_on(const Result& result) {
  if (result.passed && result.outcome != kPass) return result.outcome + ", as expected";
  return result.message.empty() ? "" : verdict_of(result) + ": " + result.message;
}

std::string line_for(const Result& result) {
  constexpr size_t kRemarkBytes = 120;  // A failure is described in full at the end.
  std::string line = fmt::format("{}  {}  ", result.passed ? "PASS" : "FAIL", result.name);
  if (result.cycles) line += counted(*result.cycles, "cycle") + ", ";
  line += fmt::format("{:.1f} s", result.seconds);
  const std::string remark = remark_on(result);
  if (remark.size() > kRemarkBytes) return line + "  " + verdict_of(result) + "\n";
  return line + (remark.empty() ? "" : "  " + remark) + "\n";
}

std::string closing_text(const Summary& summary) {
  std::string failures;
  std::string notes;
  for (const Result& result : summary.results) {
    if (result.outcome == kNotRun) continue;
    if (!result.passed) {
      failures += failure_text(result);
    } else if (result.ran_cleanly() && verdict_of(result) != kPass) {
      notes += fmt::format("{}: {}{}\n", verdict_of(result), result.name,
                           result.baseline_cycles ? ", " + result.message : "");
    }
  }
  for (const std::string& name : summary.vanished) notes += "vanished: " + name + "\n";
  if (!summary.other_files.empty()) {
    notes += fmt::format("not jobs: {}\n", fmt::join(summary.other_files, ", "));
  }
  return failures + "\n" + notes + totals_of(summary);
}

}  // namespace tensim::regress
