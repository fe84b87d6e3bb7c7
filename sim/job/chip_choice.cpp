#include "sim/job/chip_choice.hpp"

#include <fmt/format.h>

#include "sim/engine/chip_loader.hpp"
#include "sim/input/files.hpp"
#include "sim/input/input_error.hpp"
#include "sim/input/text.hpp"

namespace tensim::job {

ChosenChip choose_chip(const std::string& name, const std::filesystem::path& file) {
  if (auto built_in = built_in_chip(lower_case(name))) return {*std::move(built_in), {}};
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    throw InputError(
        fmt::format("no chip is called '{}', and there is no file {}", name, display_path(file)));
  }
  require_regular_file(file);
  ChosenChip chip{};
  chip.description = load_chip(file, &chip.files);
  return chip;
}

}  // namespace tensim::job
