// Coverage files, which docs/coverage.md describes. These throw InputError.
#pragma once

#include <filesystem>
#include <span>

#include "sim/coverage/coverage.hpp"

namespace tensim::coverage {

Coverage read_coverage(const std::filesystem::path& file);
// Replaces the file in one step.
void write_coverage(const std::filesystem::path& file, const Coverage& coverage);

// A folder stands for the *.json in and below it, apart from `output`. No file counts twice.
Coverage merge_files(std::span<const std::filesystem::path> inputs,
                     const std::filesystem::path& output);

}  // namespace tensim::coverage
