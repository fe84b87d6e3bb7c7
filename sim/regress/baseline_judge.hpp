// Compares results with the baseline of --baseline, and updates it. All throw InputError.
#pragma once

#include "sim/regress/baseline_file.hpp"

namespace tensim::regress {

class BaselineJudge {
 public:
  explicit BaselineJudge(const Options& options);

  // Replaces any earlier verdict against a baseline.
  void compare(Result& result) const;

  // If the summary is of a whole suite, notes the entries that no job has any more.
  void find_vanished(Summary& summary);
  // Records the cases that passed, and drops those entries. Returns a line that says what changed.
  std::string update(const Summary& summary) const;

 private:
  BaselineKey key_of(const Result& result) const;
  std::filesystem::path job_of(const BaselineKey& key) const;
  std::vector<std::string> flags() const;

  const Options& options_;
  std::filesystem::path folder_;
  Baseline baseline_;
  std::vector<BaselineKey> vanished_;
};

}  // namespace tensim::regress
