// Tells which line of the user's kernel an instruction came from.
#pragma once

#include "sim/job/plan.hpp"
#include "sim/job/report.hpp"

namespace tensim::job {

// Fills in the source of every access whose core has an ELF with debug information.
void locate_sources(const Plan& plan, std::vector<Finding>& findings);

}  // namespace tensim::job
