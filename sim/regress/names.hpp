// File names and logs can hold any bytes, and JSON, YAML, XML and terminals cannot.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tensim::regress {

// Printable UTF-8, with %XX for each byte that is not. No two names give the same.
std::string encoded(std::string_view name);
std::string decoded(std::string_view name);

// Keeps tabs and line feeds, and replaces whatever else is not printable UTF-8.
std::string printable(std::string_view text);

// "matmul/job.yaml[chip=wormhole]"
std::string case_name(const std::string& job, const std::string& parameters);

// "1 case", "2 cases"
std::string counted(size_t count, std::string_view noun);

// Absolute, and without links but for a file's own: a job's paths start from the link's folder.
std::filesystem::path resolved(const std::filesystem::path& path);
// Both are resolved. A path is within itself.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace tensim::regress
