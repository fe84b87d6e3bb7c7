#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace tensim::riscv {

// Which lines a core's instruction cache holds; the instructions themselves always come from L1.
// Each set replaces its least recently used line. With no lines, nothing misses.
class InstructionCache {
 public:
  static constexpr uint32_t kLineBytes = 16;
  static constexpr uint32_t kNoLine = ~0U;

  InstructionCache(uint32_t lines, uint32_t ways)
      : ways_(std::min(ways, lines)),
        sets_(lines == 0 ? 0 : lines / ways_),
        lines_(size_t{sets_} * ways_, kNoLine) {}
  bool operator==(const InstructionCache&) const = default;

  // Returns whether the line was there already.
  bool touch(uint32_t line) {
    if (sets_ == 0) return true;
    uint32_t* set = &lines_[size_t{line % sets_} * ways_];
    uint32_t displaced = line;
    for (uint32_t way = 0; way < ways_; ++way) {
      std::swap(set[way], displaced);
      if (displaced == line) return true;
    }
    return false;
  }

  void clear() { std::ranges::fill(lines_, kNoLine); }

 private:
  uint32_t ways_;
  uint32_t sets_;
  std::vector<uint32_t> lines_;  // Set by set, the most recently used first.
};

}  // namespace tensim::riscv
