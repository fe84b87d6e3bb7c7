// What a regression, or a shard of one, found. docs/regressions.md describes its JSON form.
#pragma once

#include "sim/regress/options.hpp"

namespace tensim::regress {

using Digests = std::map<std::string, std::string>;  // By buffer.

// Outcomes beside those of job::kStatusNames.
inline constexpr const char* kPass = "pass";
inline constexpr const char* kCrash = "crash";
inline constexpr const char* kTimeout = "timeout";
inline constexpr const char* kNotRun = "not-run";
inline constexpr const char* kLost = "lost";          // Stands for a shard's cases.
inline constexpr const char* kVanished = "vanished";  // Stands for an entry of the baseline.

// All text is printable UTF-8; paths and parameters are encoded.
struct Result {
  std::string name;
  std::string outcome;
  std::string expected = kPass;
  bool passed = false;
  std::string message = {};  // One line.
  std::string command = {};  // Reproduces a failure.
  std::string log = {};      // Of a failure.

  std::string job = {};  // From the working directory.
  std::string parameters = {};
  std::string arguments = {};  // Those of `tensim regress` for this case alone.
  std::string folder = {};
  double seconds = 0;
  std::optional<uint64_t> cycles = {};
  Digests outputs = {};

  std::string baseline = {};  // same, new, faster, slower or changed, if it was compared.
  std::optional<uint64_t> baseline_cycles = {};

  // Only these belong in a baseline.
  bool ran_cleanly() const { return outcome == kPass && expected == kPass; }
};

struct Summary {
  // These are the same for all shards of a run.
  std::string digest;
  size_t cases_in_suite = 0;
  std::vector<std::string> paths;
  bool filtered = false;
  std::string arguments;
  std::vector<std::string> other_files;

  Shard shard;
  double seconds = 0;
  std::vector<Result> results;
  std::vector<std::string> vanished;

  size_t failures() const;
  size_t count_of(std::string_view outcome) const;
};

std::string summary_json(const Summary& summary);
Summary read_summary(const std::filesystem::path& file);  // Throws InputError.

}  // namespace tensim::regress
