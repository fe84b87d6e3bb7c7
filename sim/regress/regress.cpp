#include "sim/regress/regress.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "sim/coverage/coverage_file.hpp"
#include "sim/input/files.hpp"
#include "sim/regress/baseline_judge.hpp"
#include "sim/regress/case_runner.hpp"
#include "sim/regress/commands.hpp"
#include "sim/regress/console.hpp"
#include "sim/regress/junit.hpp"
#include "sim/regress/merge.hpp"
#include "sim/regress/names.hpp"
#include "sim/regress/slurm.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

// Before any case runs: each can be written, and none is an input or another output.
void check_result_files(const Options& options, const std::vector<fs::path>& jobs) {
  std::set<fs::path> taken;
  for (const fs::path& job : jobs) taken.insert(identity_of(job));
  for (const auto& inputs : {options.paths, options.chips, {options.suppressions}}) {
    for (const std::string& input : inputs) {
      if (!input.empty()) taken.insert(identity_of(input));
    }
  }
  for (const std::string& file :
       {options.baseline, options.junit, options.summary, options.coverage}) {
    if (file.empty()) continue;
    if (!taken.insert(identity_of(file)).second) {
      throw InputError(file + " is already an input or an output of this regression");
    }
    if (file == options.baseline && !options.update_baseline) continue;
    make_folder(fs::absolute(file).parent_path());
    require_writable(file);
  }
}

Summary blank_summary(const Suite& suite, const Options& options) {
  Summary summary;
  summary.digest = suite.digest;
  summary.cases_in_suite = suite.cases.size();
  for (const std::string& path : options.paths) {
    summary.paths.push_back(encoded(display_path(resolved(path))));
  }
  summary.filtered = !options.filters.empty() || !options.point.empty();
  summary.arguments = regress_arguments(options);
  summary.other_files = suite.other_files;
  summary.shard = options.shard;
  return summary;
}

Summary run_suite(const Suite& suite, const Options& options, Signals& signals,
                  const std::function<void(Result&)>& on_end) {
  const Clock::time_point start = Clock::now();
  make_folder(options.output);
  Summary summary = blank_summary(suite, options);
  if (options.slurm_shards != 0) {
    summary = run_on_slurm(std::move(summary), options, signals);
    std::ranges::for_each(summary.results, on_end);
  } else {
    summary.results = run_cases(suite, options, signals, on_end);
  }
  summary.seconds = std::round(seconds_since(start) * 1e3) / 1e3;
  return summary;
}

// A case that was simulated to some end has left a file, whatever its verdict.
void collect_coverage(const Summary& summary, const fs::path& file) {
  coverage::Coverage total;
  for (const Result& result : summary.results) {
    if (!result.cycles) continue;
    total.merge(coverage::read_coverage(fs::path(decoded(result.folder)) / kCoverageFile));
  }
  coverage::write_coverage(file, total);
}

}  // namespace

int run(const Options& options) {
  const Suite suite = options.merge ? Suite() : find_suite(options);
  if (options.list) {
    for (size_t position = 0; position < suite.cases.size(); ++position) {
      if (options.shard.has(position)) std::cout << suite.cases[position].name << '\n';
    }
    return 0;
  }
  check_result_files(options, suite.jobs);
  std::optional<BaselineJudge> judge;
  if (!options.baseline.empty()) judge.emplace(options);
  const auto on_end = [&judge](Result& result) {
    if (judge) judge->compare(result);
    if (result.outcome != kNotRun) std::cout << line_for(result) << std::flush;
  };

  Signals signals;
  Summary summary =
      options.merge ? merge_summaries(options) : run_suite(suite, options, signals, on_end);
  if (options.merge) std::ranges::for_each(summary.results, on_end);
  if (judge) judge->find_vanished(summary);
  if (!options.summary.empty()) StagedFile(options.summary, summary_json(summary)).commit();
  if (!options.junit.empty()) StagedFile(options.junit, junit_xml(summary)).commit();
  std::cout << closing_text(summary) << std::flush;
  if (judge && options.update_baseline) {
    std::cout << (signals.should_stop() ? "interrupted, so the baseline stays as it was"
                                        : judge->update(summary))
              << std::endl;
  }
  if (!options.coverage.empty()) collect_coverage(summary, options.coverage);
  signals.pass_on();
  return summary.failures() == 0 ? 0 : 1;
}

}  // namespace tensim::regress
