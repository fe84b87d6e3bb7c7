#pragma once

#include "sim/engine/finding.hpp"

namespace tensim::explain {

// Whole lines, as `tensim run` prints them.
std::string text_of(const Finding& finding);
std::string text_of(const Access& access, bool with_cycle);
std::string text_of(const std::vector<SuppressionUse>& uses);

}  // namespace tensim::explain
