// Finds the jobs in folders, and expands them into cases.
#pragma once

#include <set>

#include "sim/job/job_file.hpp"
#include "sim/regress/options.hpp"

namespace tensim::regress {

struct Case {
  std::string name;
  std::filesystem::path job;
  job::Point point = {};                 // Of the job's own matrix.
  std::optional<std::string> chip = {};  // From --chip, if that matrix has none.
  std::string parameters = {};           // Both of those, encoded.
  job::RegressSettings settings = {};
};

struct Suite {
  std::vector<Case> cases;  // Of every shard, in an order that no file system changes.
  std::vector<std::filesystem::path> jobs;
  std::vector<std::string> other_files;  // YAML, but no job.
  std::string digest;  // Of the jobs' text, the cases and the flags that affect results.
};

// A job that cannot be read is one case, whose run will say why. Throws InputError if there is no
// case, or too many.
Suite find_suite(const Options& options);

// Answers from the job files, so no filter or --chip matters. Quickest job by job.
class CaseCensus {
 public:
  // A broken job may still have any case.
  bool exists(const std::filesystem::path& job, job::Point point);

 private:
  std::filesystem::path job_;
  std::optional<std::set<job::Point>> points_;
};

}  // namespace tensim::regress
