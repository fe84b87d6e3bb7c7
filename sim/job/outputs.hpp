// The files that a run writes: saved buffers and the report.
#pragma once

#include "sim/job/run_options.hpp"
#include "sim/job/runner.hpp"

namespace tensim::job {

// Before simulating: each can be written, and none is an input or another output.
// Throws InputError.
void check_outputs(const Plan& plan, const RunOptions& options);

// Buffers are saved only after a pass. No file is replaced until all are written. Throws
// InputError.
void write_outputs(const Plan& plan, const RunOptions& options, const Outcome& outcome,
                   Simulator& simulator);

}  // namespace tensim::job
