#pragma once

#include <filesystem>
#include <string>

namespace tensim::cli {

// How the second report differs from the first, zone by zone. Throws InputError.
std::string comparison_of(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace tensim::cli
