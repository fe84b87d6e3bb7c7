#pragma once

#include <algorithm>

#include "models/common/bits.hpp"
#include "models/common/types.hpp"
#include "models/riscv/core_traits.hpp"
#include "models/riscv/journal.hpp"

namespace tensim::riscv {

// Which lines a core's instruction cache holds; the instructions themselves always come from L1.
// Each set replaces its oldest line, however recently used. With no lines, nothing misses.
class InstructionCache {
 public:
  static constexpr uint32_t kNoLine = ~0U;

  InstructionCache(uint32_t lines, uint32_t ways)
      : ways_(std::min(ways, lines)),
        sets_(lines == 0 ? 0 : lines / ways_),
        lines_(size_t{sets_} * ways_, kNoLine) {}

  bool holds(uint32_t line) const {
    if (sets_ == 0) return true;
    const uint32_t* set = &lines_[set_of(line)];
    for (uint32_t way = 0; way < ways_; ++way) {
      if (set[way] == line) return true;
    }
    return false;
  }

  // Returns whether the line was there already.
  bool touch(uint32_t line, Journal& journal) {
    if (holds(line)) return true;
    uint32_t* set = &lines_[set_of(line)];
    for (uint32_t way = ways_ - 1; way > 0; --way) journal.write(set[way], set[way - 1]);
    journal.write(set[0], line);
    return false;
  }

  void clear() { std::ranges::fill(lines_, kNoLine); }
  void list_state(ControlState& state) const;

 private:
  size_t set_of(uint32_t line) const { return size_t{wrap(line, sets_)} * ways_; }

  uint32_t ways_;
  uint32_t sets_;
  std::vector<uint32_t> lines_;  // Set by set, the newest first.
};

}  // namespace tensim::riscv
