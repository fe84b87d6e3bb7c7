// What an SFPLOADMACRO asks of each sub-unit after its load.
#pragma once

#include <optional>

#include "models/tensix/sfpu/operation.hpp"
#include "models/tensix/sfpu/settings.hpp"

namespace tensim::sfpu {

inline constexpr std::array kMacroSubUnits = {SubUnit::simple, SubUnit::multiply, SubUnit::round,
                                              SubUnit::store};

struct MacroStep {
  std::optional<Operation> op;
  uint8_t delay = 0;                 // Zero is the cycle after the load.
  bool counts_instructions = false;  // Rather than cycles.
};

MacroStep macro_step(const Operation& load, SubUnit unit, const Settings& settings,
                     Generation chip);

}  // namespace tensim::sfpu
