#pragma once

#include <array>

#include "models/common/bits.hpp"
#include "models/common/ring.hpp"
#include "models/riscv/core_traits.hpp"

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
  bool operator==(const DataCache& other) const {
    if (hits_ != other.hits_ || lines_.size() != other.lines_.size()) return false;
    for (uint32_t age = 0; age < lines_.size(); ++age) {
      if (lines_[age] != other.lines_[age]) return false;
    }
    return true;
  }

  // The aligned word around an address. The hardware flushes at random hits, and this after
  // `hits_per_flush` of them without a flush, or never if that is zero.
  Read read(const uint8_t* l1, uint32_t address, uint32_t hits_per_flush) {
    if (const Line* line = find(address)) {
      const uint32_t word = line->words[address % kLineBytes / 4];
      if (hits_per_flush != 0 && ++hits_ >= hits_per_flush) flush();
      return {word, true};
    }
    if (lines_.size() == capacity_) lines_.pop_front();
    Line& line = lines_.extend();
    line.number = address / kLineBytes;
    line.words = load_as<Words>(l1 + (address & -kLineBytes));
    return {load_as<uint32_t>(l1 + (address & ~3U)), false};
  }

  bool is_stale(const uint8_t* l1, uint32_t address) const {
    const Line* line = find(address);
    return line != nullptr &&
           line->words[address % kLineBytes / 4] != load_as<uint32_t>(l1 + (address & ~3U));
  }

  // Calls `visit` with the address and the value of each word.
  template <typename Visit>
  void for_each_word(Visit visit) const {
    for (uint32_t age = 0; age < lines_.size(); ++age) {
      const Line& line = lines_[age];
      for (uint32_t i = 0; i < line.words.size(); ++i)
        visit(line.number * kLineBytes + 4 * i, line.words[i]);
    }
  }

  void evict(uint32_t address) {
    uint32_t place = place_of(address);
    if (place == lines_.size()) return;
    for (; place > 0; --place) lines_[place] = lines_[place - 1];
    lines_.pop_front();
  }
  void flush() {
    lines_.clear();
    hits_ = 0;
  }

 private:
  using Words = std::array<uint32_t, kLineBytes / 4>;

  struct Line {
    uint32_t number;
    Words words;
    bool operator==(const Line&) const = default;
  };

  // Past the last line if there is none.
  uint32_t place_of(uint32_t address) const {
    uint32_t place = 0;
    while (place < lines_.size() && lines_[place].number != address / kLineBytes) ++place;
    return place;
  }
  const Line* find(uint32_t address) const {
    const uint32_t place = place_of(address);
    return place == lines_.size() ? nullptr : &lines_[place];
  }

  uint32_t hits_ = 0;
  uint32_t capacity_;
  Ring<Line> lines_;
};

}  // namespace tensim::riscv
