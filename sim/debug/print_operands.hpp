// Reads what a print site names.
#pragma once

#include "sim/debug/core_view.hpp"
#include "sim/debug/print_writer.hpp"

namespace tensim::debug {

PrintValue read_operands(const job::PrintSite& site, std::span<const uint32_t, 32> registers,
                         const CoreView& core);
// For a slice: fills in the tile.
void read_tile(PrintValue& value, const CoreView& core, uint32_t math_offset);
// Where in DEST the math thread's instructions go now.
uint32_t math_offset_of(const CoreView& core);

}  // namespace tensim::debug
