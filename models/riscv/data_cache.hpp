#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "models/common/bits.hpp"

namespace tensim::riscv {

// A Blackhole core's few lines of L1. Nothing but the core's own stores and flushes removes one, so
// a load really returns stale data. The oldest line makes way for a new one.
class DataCache {
 public:
  struct Read {
    uint32_t word;
    bool hit;
  };

  explicit DataCache(uint32_t lines) : capacity_(lines) {}

  bool exists() const { return capacity_ > 0; }
  bool operator==(const DataCache&) const = default;

  // The aligned word around an address. The hardware flushes at random hits, and this after
  // `hits_per_flush` of them without a flush, or never if that is zero.
  Read read(const uint8_t* l1, uint32_t address, uint32_t hits_per_flush) {
    if (const Line* line = find(address)) {
      const uint32_t word = line->words[address % kLineBytes / 4];
      if (hits_per_flush != 0 && ++hits_ >= hits_per_flush) flush();
      return {word, true};
    }
    if (lines_.size() == capacity_) lines_.erase(lines_.begin());
    lines_.push_back({address / kLineBytes, load_as<Words>(l1 + (address & -kLineBytes))});
    return {lines_.back().words[address % kLineBytes / 4], false};
  }

  bool is_stale(const uint8_t* l1, uint32_t address) const {
    const Line* line = find(address);
    return line != nullptr &&
           line->words[address % kLineBytes / 4] != load_as<uint32_t>(l1 + (address & ~3U));
  }

  // Calls `visit` with the address and the value of each word.
  template <typename Visit>
  void for_each_word(Visit visit) const {
    for (const Line& line : lines_) {
      for (uint32_t i = 0; i < line.words.size(); ++i)
        visit(line.number * kLineBytes + 4 * i, line.words[i]);
    }
  }

  void evict(uint32_t address) {
    std::erase_if(lines_, [=](const Line& line) { return line.number == address / kLineBytes; });
  }
  void flush() {
    lines_.clear();
    hits_ = 0;
  }

 private:
  static constexpr uint32_t kLineBytes = 16;
  using Words = std::array<uint32_t, kLineBytes / 4>;

  struct Line {
    uint32_t number;
    Words words;
    bool operator==(const Line&) const = default;
  };

  const Line* find(uint32_t address) const {
    const auto found = std::ranges::find(lines_, address / kLineBytes, &Line::number);
    return found == lines_.end() ? nullptr : &*found;
  }

  uint32_t hits_ = 0;
  uint32_t capacity_;
  std::vector<Line> lines_;  // Oldest first.
};

}  // namespace tensim::riscv
