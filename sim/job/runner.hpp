// Simulates a plan and judges the outcome.
#pragma once

#include "sim/job/plan.hpp"
#include "sim/job/report.hpp"

namespace tensim::job {

struct Outcome {
  int exit_status = kExitPassed;
  Report report;
};

// Takes a new simulator of the plan's chip, and leaves it as the run ended. Writes no file. Throws
// InputError if a tile refuses a write, or the job is done at the start.
Outcome run(const Plan& plan, Simulator& simulator, Cycle max_cycles);

// What the buffer holds at one of its places.
}  // namespace tensim::job
