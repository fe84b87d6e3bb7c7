#pragma once

#include <string_view>
#include <vector>

#include "models/chip/chip_description.hpp"

namespace tensim {

// A number in a chip description, under the name that files give it.
struct ChipParameter {
  std::string_view section;  // Empty at the top level.
  std::string_view name;
  uint32_t* value;
  // What the models can work with.
  uint32_t least;
  uint32_t greatest;
  uint32_t multiple_of = 1;
};

std::vector<ChipParameter> parameters_of(ChipDescription& chip);

}  // namespace tensim
