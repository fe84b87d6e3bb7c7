// Says why a run did not finish.
#pragma once

#include "sim/job/plan.hpp"
#include "sim/job/report.hpp"

namespace tensim::job {

// Adds what the plan knows: the words of `done`, and the names of buffers and variables.
Finding explain_hang(const Plan& plan, Simulator& simulator, RunEnd end);

}  // namespace tensim::job
