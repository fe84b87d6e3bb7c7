#pragma once

#include <cstdint>
#include <string>

#include "models/isa/generation.hpp"

namespace tensim::riscv {

// Any word that a core can fetch, inline Tensix words included. `pc` resolves branch targets.
std::string disassemble(uint32_t word, uint32_t pc, Generation chip);

}  // namespace tensim::riscv
