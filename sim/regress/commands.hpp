// The command lines that run a case or a shard: for a child process, and for the user to repeat.
#pragma once

#include "sim/regress/suite.hpp"

namespace tensim::regress {

inline constexpr const char* kReportFile = "report.json";
inline constexpr const char* kCoverageFile = "coverage.json";

double timeout_of(const Case& each, const Options& options);

// To be run in the case's folder, where all that it writes then lands.
std::vector<std::string> child_command(const Case& each, const Options& options);

// These are quoted for a shell, and start from the working directory.
std::string run_command(const Case& each, const Options& options,
                        const std::filesystem::path& folder);
std::string regress_arguments(const Case& each, const Options& options);
std::string regress_arguments(const Options& options);  // For the whole suite.
// `flags` go first, since `arguments` may end with those of `tensim run`.
std::string regress_command(const Options& options, const std::vector<std::string>& flags,
                            const std::string& arguments);

}  // namespace tensim::regress
