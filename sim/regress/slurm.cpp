#include "sim/regress/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "sim/input/files.hpp"
#include "sim/input/text.hpp"
#include "sim/job/subprocess.hpp"
#include "sim/regress/merge.hpp"
#include "sim/regress/names.hpp"
#include "sim/regress/process_group.hpp"

namespace tensim::regress {
namespace {

namespace fs = std::filesystem;

constexpr double kCommandSeconds = 120;
constexpr double kSilenceSeconds = 900;  // A controller may be restarted while jobs run on.

bool is_final(std::string_view state) {
  constexpr std::array kStates = {"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                  "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};
  return std::ranges::count(kStates, state) != 0;
}

fs::path slurm_program(const std::string& name) {
  if (const std::optional<fs::path> found = job::find_on_path(name)) return *found;
  throw InputError("--slurm needs " + name + ", which is not on PATH");
}

// Defaults such as SQUEUE_PARTITION would hide the array, which would then seem to have ended.
void forget_users_filters() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_")) {
      names.emplace_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

class JobArray {
 public:
  JobArray(const Options& options, unsigned shards, Signals& signals)
      : options_(options), shards_(shards), signals_(signals) {
    std::string name = fs::absolute(options.output) / "slurm-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw InputError("cannot write in " + options.output);
    folder_ = name;
  }

  void submit(const std::string& arguments) {
    StagedFile(folder_ / "shard.sh", script(arguments)).commit();
    std::vector<std::string> command = {sbatch_, "--job-name=tensim-regress",
                                        fmt::format("--cpus-per-task={}", processes())};
    std::ranges::copy(options_.sbatch_flags, std::back_inserter(command));
    command.insert(command.end(),
                   {"--parsable", "--no-requeue", fmt::format("--array=1-{}", shards_),
                    "--output=/dev/null", folder_ / "shard.sh"});
    const auto [succeeded, answer] = ask(command);
    std::istringstream lines(answer);
    for (std::string line; succeeded && std::getline(lines, line);) {  // Warnings may come too.
      const size_t end = line.find(';');
      if (!parse_integer(line.substr(0, end))) continue;
      job_ = {line.substr(0, end)};
      if (end != std::string::npos) job_.push_back("--clusters=" + line.substr(end + 1));
    }
    if (job_.empty()) throw InputError("sbatch did not submit the shards:\n" + printable(answer));
    std::cout << fmt::format("Slurm job {}: {}, with logs in {}\n", job_[0],
                             counted(shards_, "shard"), printable(display_path(folder_)))
              << std::flush;
  }

  // Returns when no shard is running or waiting, or after cancelling them.
  void await() {
    const Clock::time_point start = Clock::now();
    for (Clock::time_point heard = start; !signals_.should_stop();) {
      const std::optional<bool> is_active = poll();
      if (is_active == false) return;
      if (is_active) heard = Clock::now();
      if (seconds_since(heard) > kSilenceSeconds) break;
      // Soon for a short run, and seldom for a long one: the controller serves everybody.
      signals_.wait(std::clamp(seconds_since(start) / 10, 0.5, 30.0));
    }
    std::vector<std::string> command = {scancel_};
    command.insert(command.end(), job_.rbegin(), job_.rend());
    const auto [succeeded, answer] = ask(command);
    std::cout << fmt::format("Slurm job {}: {}\n", job_[0],
                             succeeded ? "cancelled" : "cannot be cancelled: " + printable(answer));
    for (unsigned index = 1; succeeded && index <= shards_; ++index) {
      if (!is_final(states_[index])) states_[index] = "CANCELLED";
    }
  }

  void collect(unsigned index, Merger& merger) {
    const fs::path file = folder_ / fmt::format("shard-{}.json", index);
    const std::string log = read_log(folder_ / fmt::format("shard-{}.log", index));
    const std::string death =
        fmt::format("Slurm job {}_{} died before it finished{}", job_[0], index,
                    is_final(states_[index]) ? ", in state " + states_[index] : "");
    if (!fs::exists(file)) return merger.lose(index, death, log);
    try {
      Summary shard = read_summary(file);
      const bool was_stopped = shard.count_of(kNotRun) != 0;
      merger.add(std::move(shard), display_path(file));
      if (was_stopped) merger.lose(index, death, log);
    } catch (const InputError& error) {
      merger.lose(index, error.what(), log);
    }
  }

 private:
  unsigned processes() const { return options_.processes.value_or(1); }

  // The shards run without the baseline, which their results meet once they are together. The
  // script opens the log because sbatch's --output would take a % or a \ in its path for a pattern.
  std::string script(const std::string& arguments) const {
    const std::string stem =
        quoted_for_shell((folder_ / "shard-").string()) + "$SLURM_ARRAY_TASK_ID";
    return fmt::format(
        "#!/bin/sh\nexec >{0}.log 2>&1\ncd {1} &&\nexec {2} regress --shard "
        "$SLURM_ARRAY_TASK_ID/{3} "
        "--jobs {4} --output={5} --summary {0}.json {6}{7}\n",
        stem, quoted_for_shell(fs::current_path().string()),
        quoted_for_shell(options_.executable.string()), shards_, processes(),
        quoted_for_shell(options_.output),
        options_.coverage.empty() ? "" : "--coverage " + stem + "-coverage.json ", arguments);
  }

  // No signal cuts this short: a submission whose answer is lost could not be cancelled.
  std::pair<bool, std::string> ask(const std::vector<std::string>& command) {
    const fs::path log = folder_ / "answer.txt";
    ProcessGroup process({command, log});
    const Clock::time_point start = Clock::now();
    while (!process.has_ended() && seconds_since(start) < kCommandSeconds) signals_.wait(1);
    const bool succeeded = process.end() == 0;
    signals_.wait(0);  // Its SIGCHLD would end the next wait.
    return {succeeded, boost::trim_copy(read_file(log, 1))};
  }

  // Whether any shard is still to end; none if Slurm does not answer.
  std::optional<bool> poll() {
    std::vector<std::string> command = {squeue_,        "--noheader",        "--all", "--array",
                                        "--states=all", "--format=%K %T %r", "--jobs"};
    std::ranges::copy(job_, std::back_inserter(command));
    const auto [succeeded, answer] = ask(command);
    if (!succeeded) {
      if (answer.find("Invalid job id") != std::string::npos) return false;  // Long over.
      tell("squeue failed, and will be tried again: " + printable(answer));
      return std::nullopt;
    }
    bool is_active = false;
    std::map<std::string, unsigned> counts;
    std::istringstream lines(answer);
    for (std::string line; std::getline(lines, line);) {
      std::string index;
      std::string state;
      std::string reason;
      if (!(std::istringstream(line) >> index >> state >> reason)) continue;
      const std::optional<int64_t> number = parse_integer(index);
      if (!number && index != "N/A") continue;  // An array that never started may have none.
      if (number) states_[*number] = state;
      is_active = is_active || !is_final(state);
      ++counts[lower_case(state) + (state == "PENDING" ? " (" + reason + ")" : "")];
    }
    std::string news;
    for (const auto& [state, count] : counts) {
      news += fmt::format("{}{} {}", news.empty() ? "" : ", ", count, state);
    }
    if (!news.empty()) tell(news);
    return is_active;
  }

  void tell(const std::string& news) {
    if (std::exchange(last_news_, news) == news) return;
    std::cout << fmt::format("Slurm job {}: {}\n", job_[0], news) << std::flush;
  }

  const Options& options_;
  unsigned shards_;
  Signals& signals_;
  fs::path sbatch_ = slurm_program("sbatch");
  fs::path squeue_ = slurm_program("squeue");
  fs::path scancel_ = slurm_program("scancel");
  fs::path folder_;
  std::vector<std::string> job_;  // Its number, and perhaps a flag for its cluster.
  std::map<int64_t, std::string> states_;
  std::string last_news_;
};

}  // namespace

Summary run_on_slurm(Summary blank, const Options& options, Signals& signals) {
  const auto shards =
      static_cast<unsigned>(std::min<size_t>(options.slurm_shards, blank.cases_in_suite));
  blank.shard.count = shards;
  forget_users_filters();
  JobArray array(options, shards, signals);
  array.submit(blank.arguments);
  array.await();
  Merger merger(std::move(blank), "the suite on this machine", options);
  for (unsigned index = 1; index <= shards; ++index) array.collect(index, merger);
  return merger.finish();
}

}  // namespace tensim::regress
