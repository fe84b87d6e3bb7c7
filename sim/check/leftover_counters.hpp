#pragma once

#include "models/common/types.hpp"

namespace tensim {
class Chip;
}

namespace tensim::check {

// A bit for each counter of a thread that is not zero: X, Y, Z and W of two channels for unpacker
// 0, unpacker 1 and the packers, and then the row counters of SrcA, SrcB and DEST, and the phase.
using CounterBits = std::array<uint32_t, kThreads>;
inline constexpr unsigned kFirstRowCounter = 24;

// The counters move with every instruction, so the checker looks at them only between kernels.
CounterBits leftover_counters(Chip& chip, GridPoint tile);

}  // namespace tensim::check
