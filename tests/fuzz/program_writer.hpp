// Reads any bytes as well-formed programs for a tile's cores. These get much further than raw bytes
// do, which mostly stop at their first word.
#pragma once

#include "tests/fuzz/execution.hpp"

namespace tensim::fuzz {

Code programs_from(std::span<const uint8_t> bytes, Generation chip);

}  // namespace tensim::fuzz
