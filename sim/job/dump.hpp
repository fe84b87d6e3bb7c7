// The files of --dump: memory as a run left it, however the run ended.
#pragma once

#include "sim/job/plan.hpp"

namespace tensim::job {

// Both throw InputError.

// Before simulating: the folder is empty or can be made, so a dump replaces nothing.
void check_dump_folder(const std::filesystem::path& folder);
void write_dump(const Plan& plan, Simulator& simulator, const std::filesystem::path& folder);

}  // namespace tensim::job
