#pragma once

#include <string>

#include "sim/job/report.hpp"

namespace tensim::cli {

// What `tensim run` prints: the verdict, why if it is a failure, and where the cycles went.
// `command` would run the job again.
std::string summary_of(const Report& report, const std::string& command);

}  // namespace tensim::cli
