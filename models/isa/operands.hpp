// The table of encodings, for host code that goes through it by name.
#pragma once

#include <span>

#include "models/isa/generation.hpp"

namespace tensim::isa {

struct Operand {
  const char* name;
  uint8_t shift;
  uint8_t width;
};

// Null, and empty, if the chip has no such opcode.
const char* mnemonic_of(uint32_t word, Generation chip);
std::span<const Operand> operands_of(uint32_t word, Generation chip);

}  // namespace tensim::isa
