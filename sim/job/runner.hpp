// Simulates a plan and judges the outcome.
#pragma once

#include "sim/job/plan.hpp"
#include "sim/job/report.hpp"
#include "sim/job/run_options.hpp"

namespace tensim::job {

struct Outcome {
  int exit_status = kExitPassed;
  Report report;
  std::vector<Bytes> buffers;  // What each of the plan's holds at the end, if the run finished.
};

// Writes no file. Throws InputError if the tile refuses a write, or the job is done at the start.
Outcome run(const Plan& plan, const RunOptions& options);

}  // namespace tensim::job
