// Makes a result of what a case's process left behind.
#pragma once

#include "sim/regress/case_folder.hpp"
#include "sim/regress/suite.hpp"
#include "sim/regress/summary.hpp"

namespace tensim::regress {

Result result_without_run(const Case& each, const Options& options);

// `status` is as waitpid gives it, or none if the time was up.
Result result_of_run(const Case& each, const Options& options, const CaseFolder& folder,
                     std::optional<int> status);

}  // namespace tensim::regress
