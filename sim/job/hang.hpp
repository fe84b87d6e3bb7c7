// Says why a run did not finish.
#pragma once

#include "sim/job/plan.hpp"
#include "sim/job/report.hpp"

namespace tensim::job {

// Failed assertions come first, since the other waits usually follow from them.
Finding explain_hang(const Plan& plan, Simulator& simulator, RunEnd end);

}  // namespace tensim::job
