// Runs cases on this machine, several at once.
#pragma once

#include <functional>

#include "sim/regress/signals.hpp"
#include "sim/regress/suite.hpp"
#include "sim/regress/summary.hpp"

namespace tensim::regress {

// Returns a result for each case of the shard, in the suite's order. `on_end` sees, and may amend,
// those that ran.
std::vector<Result> run_cases(const Suite& suite, const Options& options, Signals& signals,
                              const std::function<void(Result&)>& on_end);

}  // namespace tensim::regress
