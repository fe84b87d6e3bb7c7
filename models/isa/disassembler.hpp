#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "models/isa/instructions.hpp"

namespace tensim::isa {

// The unit that executes this word, or Unit::none if its opcode does not exist.
Unit unit_of(uint32_t word, Generation chip);
const std::array<Unit, 256>& units_by_opcode(Generation chip);

// The mnemonic and the operands that are not zero: "MVMUL addr_mode=1 dst=8".
std::string disassemble(uint32_t word, Generation chip);

}  // namespace tensim::isa
