// What a regression prints.
#pragma once

#include "sim/regress/summary.hpp"

namespace tensim::regress {

// What went wrong or is worth knowing, in a word: the outcome, or the verdict of the baseline.
const std::string& verdict_of(const Result& result);
// That, and the message.
std::string remark_on(const Result& result);

std::string line_for(const Result& result);
// Each failure with its command, the differences from the baseline, and the totals.
std::string closing_text(const Summary& summary);

}  // namespace tensim::regress
