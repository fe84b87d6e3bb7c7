// The flags of `tensim regress`. docs/regressions.md describes them.
#pragma once

#include "sim/job/job.hpp"

namespace tensim::regress {

inline constexpr unsigned kMaxCases = 100'000;
inline constexpr unsigned kMaxShards = 1000;    // Slurm's usual limit on an array.
inline constexpr unsigned kMaxProcesses = 500;  // Each takes two of the usual 1024 descriptors.
inline constexpr double kDefaultTimeoutSeconds = 600;

struct Shard {
  unsigned index = 1;  // From 1.
  unsigned count = 1;

  // Cases are dealt out in turn, so that those of a slow job spread over all shards.
  bool has(size_t position) const { return position % count == index - 1; }
  size_t share_of(size_t cases) const { return (cases + count - index) / count; }
  std::string text() const { return std::to_string(index) + "/" + std::to_string(count); }
};

struct Options {
  std::string program;  // As the user typed it, for commands that the user will type.
  std::filesystem::path executable;
  std::string version;

  // Which cases there are.
  std::vector<std::string> paths;
  std::vector<std::string> chips;
  std::vector<std::string> filters;
  std::vector<std::string> exclusions;
  job::Point point;

  // How each runs, unless its job says otherwise.
  std::optional<double> timeout;
  std::optional<int64_t> max_cycles;
  std::string suppressions;
  std::vector<std::string> run_flags;

  // Where they run.
  std::optional<unsigned> processes;
  Shard shard;
  unsigned slurm_shards = 0;
  std::vector<std::string> sbatch_flags;
  bool merge = false;  // They have run, and `paths` are the summaries.
  bool list = false;

  std::string baseline;
  bool update_baseline = false;
  bool strict = false;
  double threshold_percent = 1;

  std::string output = "tensim-results";
  std::string junit;
  std::string summary;
  std::string coverage;
};

}  // namespace tensim::regress
