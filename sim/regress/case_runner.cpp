#include "sim/regress/case_runner.hpp"

#include <sched.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <list>

#include "sim/regress/case_result.hpp"
#include "sim/regress/commands.hpp"
#include "sim/regress/process_group.hpp"

namespace tensim::regress {
namespace {

// With more, a summary could outgrow what a merge reads. The cases' folders have every log.
constexpr size_t kLogsKept = 1000;
constexpr time_t kSecondsToSignal = 2;

unsigned usable_processors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

class RunningCase {
 public:
  RunningCase(const Case& each, const Options& options, Result& result)
      : case_(each),
        options_(options),
        result_(result),
        folder_(options.output, each.name),
        processes_(
            {child_command(each, options), folder_.log(), folder_.path(), folder_.temporary()}) {}

  double seconds_left() const { return timeout_of(case_, options_) - seconds_since(start_); }

  // Returns the result, if the case has ended or its time is up.
  Result* try_to_finish(Signals& signals) {
    const bool has_ended = processes_.has_ended();
    if (!has_ended && seconds_left() > 0) return nullptr;
    const int status = processes_.end();
    // Slurm stops a job by signalling each of its processes, and may come to this one last.
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM && signals.should_stop(kSecondsToSignal))
      return nullptr;
    result_ =
        result_of_run(case_, options_, folder_, has_ended ? std::optional(status) : std::nullopt);
    result_.seconds = std::round(seconds_since(start_) * 1e3) / 1e3;
    return &result_;
  }

 private:
  const Case& case_;
  const Options& options_;
  Result& result_;
  CaseFolder folder_;
  Clock::time_point start_ = Clock::now();
  ProcessGroup processes_;  // After the folder, so that it ends before that is tidied.
};

}  // namespace

std::vector<Result> run_cases(const Suite& suite, const Options& options, Signals& signals,
                              const std::function<void(Result&)>& on_end) {
  std::vector<const Case*> cases;
  std::vector<Result> results;
  for (size_t position = 0; position < suite.cases.size(); ++position) {
    if (!options.shard.has(position)) continue;
    cases.push_back(&suite.cases[position]);
    results.push_back(result_without_run(*cases.back(), options));
  }

  const size_t at_once = options.processes.value_or(std::min(usable_processors(), kMaxProcesses));
  std::list<RunningCase> running;
  size_t started = 0;
  size_t logs = 0;
  while ((started < cases.size() || !running.empty()) && !signals.should_stop()) {
    for (; started < cases.size() && running.size() < at_once; ++started) {
      running.emplace_back(*cases[started], options, results[started]);
    }
    signals.wait(std::ranges::min_element(running, {}, &RunningCase::seconds_left)->seconds_left());
    if (signals.should_stop()) break;  // The same signal may have ended cases.
    running.remove_if([&](RunningCase& each) {
      Result* result = each.try_to_finish(signals);
      if (result == nullptr) return false;
      if (!result->log.empty() && ++logs > kLogsKept) result->log = std::string();
      on_end(*result);
      return true;
    });
  }
  return results;
}

}  // namespace tensim::regress
