#pragma once

#include <vector>

#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

// What a core's instructions did to its registers and local RAM in a taped turn, and what the rest
// of the tile and the core's timing took from them.
struct TraceStep {
  enum class Action : uint8_t {
    compute,
    set,  // rd to the value.
    load_local,
    store_local,     // The value is whether it changes the word.
    note_registers,  // As SpinDetector does.
    count_hit,       // In the data cache. The value is whether that then flushes itself.
    clear_hits,
    // These must come out as the value.
    expect_sum,  // Of rs1 and the immediate.
    expect_taken,
    expect_divide_cycles,
    expect_same_registers,  // As those noted.
  };

  Action action;
  Decoded instruction = {};
  uint32_t value = 0;
};

using Trace = std::vector<TraceStep>;

}  // namespace tensim::riscv
