#pragma once

#include <algorithm>
#include <vector>

#include "models/common/types.hpp"

namespace tensim::riscv {

// The timing of a core's instruction cache; the instructions themselves always come from L1. Any
// line of 16 bytes can go anywhere, and the oldest is replaced. With no lines, nothing misses.
class InstructionCache {
 public:
  InstructionCache(uint32_t lines, uint32_t miss_cycles)
      : lines_(lines, kNoLine), miss_cycles_(miss_cycles) {}

  // The cycle from which the instruction at `pc` is there. A miss starts its fetch.
  Cycle ready_at(uint32_t pc, Cycle now) {
    const uint32_t line = pc / kBytesPerLine;
    if (lines_.empty() || line == current_) return filled_at_;
    current_ = line;
    if (std::ranges::find(lines_, line) == lines_.end()) {
      lines_[oldest_] = line;
      oldest_ = (oldest_ + 1) % lines_.size();
      filled_at_ = now + miss_cycles_;
    }
    return filled_at_;
  }

 private:
  static constexpr uint32_t kBytesPerLine = 16;
  static constexpr uint32_t kNoLine = ~0U;

  std::vector<uint32_t> lines_;
  uint32_t miss_cycles_;
  uint32_t current_ = kNoLine;
  size_t oldest_ = 0;
  Cycle filled_at_ = 0;
};

}  // namespace tensim::riscv
