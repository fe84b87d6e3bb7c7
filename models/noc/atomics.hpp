#pragma once

#include <array>

#include "models/isa/generation.hpp"
#include "models/noc/packet.hpp"

namespace tensim {

using L1Line = std::array<uint8_t, kLineBytes>;

// Applies the operation that `code`, a value of NOC_AT_LEN_BE, selects. Throws Fault for a code
// that the chip does not have, whatever the line holds.
void apply_noc_atomic(Generation chip, uint32_t code, uint32_t operand, L1Line& line);

}  // namespace tensim
