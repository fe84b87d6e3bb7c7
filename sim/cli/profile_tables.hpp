#pragma once

#include <string>

#include "sim/job/report.hpp"

namespace tensim::cli {

// Where the cycles went: the zones, and how busy each unit was.
std::string profile_tables(const Report& report);

}  // namespace tensim::cli
