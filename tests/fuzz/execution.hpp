// Runs any code on a tile, as `tensim run` does, and aborts unless the run ends well.
#pragma once

#include <span>
#include <vector>

#include "models/chip/chip_description.hpp"

namespace tensim::fuzz {

// For each core. One with no words stays in reset, and the others stop after their last.
using Code = std::array<std::vector<uint32_t>, kCores>;

inline constexpr uint32_t kNoise = 0x20000;  // L1 has 64 KiB of it from here.

// The lowest bit of an input's first byte chooses the chip.
const ChipDescription& chip_for(uint8_t first_byte);

// The run must end in a diagnosis, since nothing says that it is done. It is made twice, under each
// scheduler and with the checker on in one of them, and the two must agree.
void execute(const ChipDescription& chip, const Code& code, bool check_the_fast_run);

}  // namespace tensim::fuzz
