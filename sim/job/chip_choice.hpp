// The chip that a job or a flag names: a built-in one, or a description in a file.
#pragma once

#include <filesystem>
#include <set>

#include "models/chip/chip_description.hpp"

namespace tensim::job {

struct ChosenChip {
  ChipDescription description;
  std::set<std::filesystem::path> files;  // Its own and its bases'.
};

// `file` is the same text as a path, for when no built-in chip has that name. Throws InputError.
ChosenChip choose_chip(const std::string& name, const std::filesystem::path& file);

}  // namespace tensim::job
