#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string_view>

#include "models/chip/chip_description.hpp"

namespace tensim {

// The description in configs/ with this name, which is compiled into the program.
std::optional<ChipDescription> built_in_chip(std::string_view name);

// Throws InputError. `files_read` gains the file and those that it inherits from.
ChipDescription load_chip(const std::filesystem::path& file,
                          std::set<std::filesystem::path>* files_read = nullptr);

}  // namespace tensim
