// Running another program, without a shell.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tensim::job {

std::optional<std::filesystem::path> find_on_path(const std::string& program);

// Returns whether it succeeded. All that it prints goes to `log`. Throws InputError.
bool run_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                 const std::filesystem::path& log);

}  // namespace tensim::job
