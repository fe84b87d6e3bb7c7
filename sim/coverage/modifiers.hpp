// The opcodes that can run on a chip, and the operands that change what each does.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "models/isa/generation.hpp"

namespace tensim::coverage {

struct Modifier {
  const char* operand;
  unsigned shift;
  unsigned width;
  bool by_bit;    // It has a bin for each bit, rather than for each value.
  uint32_t bins;  // As a set.

  // The set that an instruction hits.
  uint32_t hit_by(uint32_t word) const {
    const uint32_t value = word >> shift & ((1U << width) - 1);
    return bins & (by_bit ? value : value < 32 ? 1U << value : 0);
  }
  std::string name_of(const char* mnemonic, unsigned bin) const;
};

struct OpcodeBins {
  const char* mnemonic = nullptr;  // Null if the chip lacks it, or it is not modelled.
  std::vector<Modifier> modifiers;
};

// By opcode.
const std::array<OpcodeBins, 256>& opcode_bins(Generation chip);

}  // namespace tensim::coverage
