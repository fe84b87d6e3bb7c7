#pragma once

#include "sim/job/report.hpp"

namespace tensim::cli {

// The bottleneck, the hardware's limit, and the longest stalls on the bottleneck's tile.
std::string stall_summary(const Report& report);

}  // namespace tensim::cli
