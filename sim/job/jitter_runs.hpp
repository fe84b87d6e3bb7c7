// Runs a job again under many jitter seeds, and compares.
#pragma once

#include "sim/job/runner.hpp"

namespace tensim::job {

// `simulator` has run the plan without jitter, and `outcome` is what came of it. This adds how the
// other runs went. Their seeds start at that of `options`, or at 1.
void run_with_jitter(const Plan& plan, const RunOptions& options, uint64_t runs,
                     const explain::Suppressions& suppressions, Simulator& simulator,
                     Outcome& outcome);

}  // namespace tensim::job
