#include "sim/regress/baseline_judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/input/files.hpp"
#include "sim/regress/commands.hpp"
#include "sim/regress/names.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

std::string changes_between(const Digests& before, const Digests& now) {
  std::vector<std::string> changes;
  for (const auto& [buffer, digest] : now) {
    const auto old = before.find(buffer);
    if (old != before.end() && old->second == digest) continue;
    changes.push_back(fmt::format("'{}' {}", buffer, old == before.end() ? "is new" : "differs"));
  }
  for (const auto& entry : before) {
    if (!now.contains(entry.first)) changes.push_back(fmt::format("'{}' is gone", entry.first));
  }
  return changes.empty() ? "" : fmt::format("output {}", fmt::join(changes, ", "));
}

void set_against(const BaselineEntry& entry, double threshold_percent, Result& result) {
  result.baseline_cycles = entry.cycles;
  const auto before = static_cast<double>(entry.cycles);
  const double gain = static_cast<double>(result.cycles.value_or(0)) - before;
  result.baseline = "same";
  if (std::abs(gain) * 100 > threshold_percent * before) {
    result.baseline = gain > 0 ? "slower" : "faster";
    result.message = fmt::format("from {} to {} cycles ({:+.2f}%)", entry.cycles,
                                 result.cycles.value_or(0), gain * 100 / before);
  }
  if (const std::string changes = changes_between(entry.outputs, result.outputs);
      !changes.empty()) {
    result.baseline = "changed";
    result.message = changes + (result.message.empty() ? "" : "; ") + result.message;
  }
}

}  // namespace

BaselineJudge::BaselineJudge(const Options& options)
    : options_(options), folder_(resolved(options.baseline).parent_path()) {
  if (std::error_code ignored; fs::exists(options.baseline, ignored)) {
    baseline_ = read_baseline(options.baseline);
  } else if (!options.update_baseline) {
    throw InputError("there is no baseline " + options.baseline + "; --update-baseline makes it");
  }
  // Otherwise every case would be new, and pass.
  const auto has_job = [this](const auto& entry) {
    std::error_code ignored;
    return fs::exists(job_of(entry.first), ignored);
  };
  if (!options.update_baseline && !baseline_.empty() && std::ranges::none_of(baseline_, has_job)) {
    throw InputError(fmt::format(
        "none of the jobs in {} exists, such as {}; its paths start from its own folder",
        options.baseline, display_path(job_of(baseline_.begin()->first))));
  }
}

BaselineKey BaselineJudge::key_of(const Result& result) const {
  // Not resolved: a link within the suite is part of the job's name.
  const fs::path job = fs::absolute(decoded(result.job));
  if (std::error_code ignored; options_.merge && !fs::exists(job, ignored)) {
    throw InputError("there is no job " + result.job +
                     "; to use a baseline, merge in a checkout, from the folder that the shards "
                     "ran in");
  }
  return {encoded(job.lexically_relative(folder_).string()), result.parameters};
}

fs::path BaselineJudge::job_of(const BaselineKey& key) const {
  return (folder_ / decoded(key.job)).lexically_normal();
}

std::vector<std::string> BaselineJudge::flags() const {
  std::vector<std::string> words = {"--baseline=" + options_.baseline,
                                    fmt::format("--threshold={}", options_.threshold_percent)};
  if (options_.strict) words.emplace_back("--strict");
  return words;
}

void BaselineJudge::compare(Result& result) const {
  if (!result.ran_cleanly()) return;
  result.message.clear();
  result.baseline_cycles.reset();
  if (const auto entry = baseline_.find(key_of(result)); entry != baseline_.end()) {
    set_against(entry->second, options_.threshold_percent, result);
  } else {
    result.baseline = "new";
    result.message = "not in the baseline";
  }
  const bool is_worse = result.baseline == "slower" || result.baseline == "changed" ||
                        (result.baseline == "new" && options_.strict);
  result.passed = options_.update_baseline || !is_worse;
  result.command = result.passed ? "" : regress_command(options_, flags(), result.arguments);
}

void BaselineJudge::find_vanished(Summary& summary) {
  summary.vanished.clear();
  std::erase_if(summary.results, [](const Result& result) { return result.outcome == kVanished; });
  const size_t gaps = summary.count_of(kNotRun) + summary.count_of(kLost);
  if (summary.filtered || summary.shard.count != 1 || gaps != 0) return;

  std::vector<fs::path> paths;
  paths.reserve(summary.paths.size());
  for (const std::string& path : summary.paths) paths.push_back(resolved(decoded(path)));
  CaseCensus census;
  for (const auto& [key, entry] : baseline_) {
    const fs::path job = job_of(key);
    const auto holds_job = [&job](const fs::path& path) { return is_within(job, path); };
    if (std::ranges::none_of(paths, holds_job)) continue;
    if (census.exists(job, job::parse_point(decoded(key.parameters)))) continue;
    vanished_.push_back(key);
    summary.vanished.push_back(case_name(key.job, key.parameters));
    if (!options_.strict) continue;
    summary.results.push_back({.name = summary.vanished.back(),
                               .outcome = kVanished,
                               .message = "in the baseline, but no longer in the suite",
                               .command = regress_command(options_, flags(), summary.arguments)});
  }
}

std::string BaselineJudge::update(const Summary& summary) const {
  size_t added = 0;
  size_t changed = 0;
  size_t removed = 0;
  change_baseline(options_.baseline, [&](Baseline& baseline) {
    for (const BaselineKey& key : vanished_) removed += baseline.erase(key);
    for (const Result& result : summary.results) {
      if (!result.ran_cleanly()) continue;
      const BaselineEntry entry{result.cycles.value_or(0), result.outputs};
      const auto [place, is_new] = baseline.try_emplace(key_of(result), entry);
      added += is_new ? 1 : 0;
      changed += std::exchange(place->second, entry) != entry ? 1 : 0;
    }
  });
  return fmt::format("{}: {} added, {} changed, {} removed", printable(options_.baseline), added,
                     changed, removed);
}

}  // namespace tensim::regress
