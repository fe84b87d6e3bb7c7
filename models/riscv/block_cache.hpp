#pragma once

#include <array>
#include <span>

#include "models/common/bits.hpp"
#include "models/riscv/core_traits.hpp"
#include "models/riscv/early_step.hpp"

namespace tensim::riscv {

// Decoded code, from some address to the next jump. A block is compared with memory before each
// use, so no write can leave one stale, and all cores can share the cache.
class BlockCache {
 public:
  struct Block {
    const EarlyStep* steps;
    uint32_t bytes;   // Of the whole lines that it lies in.
    uint64_t serial;  // No other block of this cache has had it.
  };

  // `pc` is a word of `l1`. The block lasts until the next call.
  Block decoded(std::span<const uint8_t> l1, uint32_t pc, Generation chip) {
    const uint32_t hash = (load_as<uint32_t>(&l1[pc]) + pc) * kScatter;
    Entry& entry = entries_[hash >> (32 - kIndexBits)];
    if (!matches(entry, l1, pc)) [[unlikely]]
      replace(entry, l1, pc, chip);
    return {&steps_[entry.first_step], entry.lines * kLineBytes, steps_dropped_ + entry.first_step};
  }

 private:
  static constexpr unsigned kIndexBits = 12;
  static constexpr uint32_t kScatter = 0x9E3779B1;
  static constexpr unsigned kMostLines = Routes::kMostInstructions * 4 / kLineBytes;
  static constexpr unsigned kMostSteps = Routes::kMostInstructions + 1;

  struct Line {
    uint64_t low = 0;
    uint64_t high = 0;
  };
  struct Entry {
    uint32_t pc = 0;
    uint32_t lines = 0;  // None if it is unused.
    uint32_t first_line = 0;
    uint32_t first_step = 0;
  };

  bool matches(const Entry& entry, std::span<const uint8_t> l1, uint32_t pc) const {
    const uint32_t first = pc & -kLineBytes;
    if (entry.pc != pc || entry.lines == 0 || first + entry.lines * kLineBytes > l1.size())
      return false;
    const Line* line = &lines_[entry.first_line];
    const Line* const end = line + entry.lines;
    const uint8_t* bytes = &l1[first];
    do {
      if (line->low != load_as<uint64_t>(bytes) || line->high != load_as<uint64_t>(bytes + 8))
        return false;
      bytes += kLineBytes;
    } while (++line != end);
    return true;
  }
  void replace(Entry& entry, std::span<const uint8_t> l1, uint32_t pc, Generation chip);
  Entry decode_block(std::span<const uint8_t> l1, uint32_t pc, Generation chip);

  // The lines and the steps fill up, and then the cache starts afresh.
  uint32_t lines_used_ = 0;
  uint32_t steps_used_ = 0;
  uint64_t steps_dropped_ = 0;
  std::array<Entry, size_t{1} << kIndexBits> entries_;
  std::array<Line, 4096> lines_;
  std::array<EarlyStep, 12288> steps_;
};

}  // namespace tensim::riscv
