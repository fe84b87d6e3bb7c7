#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "models/common/bits.hpp"
#include "models/common/types.hpp"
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

  explicit DataCache(uint32_t lines)
      : count_(lines), lines_(size_t{kGroup} * divide_rounding_up(lines, kGroup)) {}

  bool exists() const { return count_ != 0; }
  bool holds(uint32_t address) const { return find(address) != nullptr; }
  bool operator==(const DataCache& other) const {
    if (hits_ != other.hits_) return false;
    for (uint32_t age = 0; age < count_; ++age) {
      const Line& own = lines_[place_of(age)];
      const Line& theirs = other.lines_[other.place_of(age)];
      if (own.number != theirs.number || (own.number != kEmpty && own.words != theirs.words))
        return false;
    }
    return true;
  }

  // The aligned word around an address. The hardware flushes at random hits, and this after
  // `hits_per_flush` of them without a flush, or never if that is zero.
  Read read(const uint8_t* l1, uint32_t address, uint32_t hits_per_flush) {
    if (const Line* line = find(address)) {
      const uint32_t word = line->words[address % kLineBytes / 4];
      if (count_hit(hits_per_flush)) flush();
      return {word, true};
    }
    fill(l1, address);
    return {load_as<uint32_t>(l1 + (address & ~3U)), false};
  }

  // Returns true if it is time for a flush.
  bool count_hit(uint32_t hits_per_flush) {
    if (hits_per_flush == 0 || ++hits_ < hits_per_flush) return false;
    hits_ = 0;
    return true;
  }

  // What a miss does.
  void fill(const uint8_t* l1, uint32_t address) {
    const uint32_t place = oldest_;
    oldest_ = place + 1 == count_ ? 0 : place + 1;
    lines_[place] = {address / kLineBytes, load_as<Words>(l1 + (address & -kLineBytes))};
  }

  // No line that it holds reaches this address.
  uint32_t end_of_lines() const {
    uint32_t end = 0;
    for (const Line& line : lines_) end = std::max(end, line.number + 1);
    return end * kLineBytes;
  }

  bool is_stale(const uint8_t* l1, uint32_t address) const {
    const Line* line = find(address);
    return line != nullptr &&
           line->words[address % kLineBytes / 4] != load_as<uint32_t>(l1 + (address & ~3U));
  }

  // Calls `visit` with the address and the value of each word.
  template <typename Visit>
  void for_each_word(Visit visit) const {
    for (uint32_t age = 0; age < count_; ++age) {
      const Line& line = lines_[place_of(age)];
      for (uint32_t i = 0; i < line.words.size() && line.number != kEmpty; ++i)
        visit(line.number * kLineBytes + 4 * i, line.words[i]);
    }
  }

  // The gap becomes the oldest line, and so the next to be filled.
  void evict(uint32_t address) {
    const Line* line = find(address);
    if (line == nullptr) return;
    for (size_t place = line - lines_.data(); place != oldest_;) {
      const size_t older = (place == 0 ? count_ : place) - 1;
      lines_[place] = lines_[older];
      place = older;
    }
    lines_[oldest_].number = kEmpty;
  }
  void flush() {
    for (Line& line : lines_) line.number = kEmpty;
    hits_ = 0;
  }
  // It leaves out the hits, which a core's trace follows: they repeat only after many turns.
  void list_state(ControlState& state) const;
  uint32_t& hits() { return hits_; }

 private:
  static constexpr uint32_t kEmpty = ~0U;
  static constexpr uint32_t kGroup = 4;
  using Words = std::array<uint32_t, kLineBytes / 4>;

  struct Line {
    uint32_t number = kEmpty;
    Words words{};
  };

  // Counted from the oldest.
  size_t place_of(uint32_t age) const { return wrap(oldest_ + age, count_); }
  const Line* find(uint32_t address) const {
    for (auto group = lines_.begin(); group != lines_.end(); group += kGroup) {
#pragma GCC unroll 4
      for (unsigned i = 0; i < kGroup; ++i) {
        if (group[i].number == address / kLineBytes) return &group[i];
      }
    }
    return nullptr;
  }

  uint32_t count_;
  uint32_t hits_ = 0;
  uint32_t oldest_ = 0;
  std::vector<Line> lines_;  // In whole groups, which are quicker to search.
};

}  // namespace tensim::riscv
