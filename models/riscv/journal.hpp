#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tensim::riscv {

// The changes to those parts of a core that are too large to copy: its instruction cache, its
// branch predictor and its local RAM.
class Journal {
 public:
  void write(uint32_t& word, uint32_t value) {
    if (word == value) return;
    note(word);
    word = value;
  }

  size_t size() const { return entries_.size(); }
  void clear() { entries_.clear(); }
  // Back to the last clear().
  void undo() {
    for (; !entries_.empty(); entries_.pop_back()) *entries_.back().word = entries_.back().value;
  }

  // Whether every word is what it was at the last clear().
  bool cancels_out() const;

 private:
  struct Entry {
    uint32_t* word;
    uint32_t value;  // Before the change.
  };

  [[gnu::noinline]] void note(uint32_t& word) { entries_.emplace_back() = {&word, word}; }

  std::vector<Entry> entries_;
};

}  // namespace tensim::riscv
