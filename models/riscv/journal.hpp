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
    if (size_ == entries_.size()) [[unlikely]]
      grow();
    entries_[size_++] = {&word, word};
    word = value;
  }

  size_t size() const { return size_; }
  void clear() { size_ = 0; }
  // Back to the last clear().
  void undo() {
    for (; size_ != 0; --size_) *entries_[size_ - 1].word = entries_[size_ - 1].value;
  }

  // Whether every word is what it was at the last clear().
  bool cancels_out() const;

 private:
  struct Entry {
    uint32_t* word;
    uint32_t value;  // Before the change.
  };

  void grow();

  size_t size_ = 0;
  std::vector<Entry> entries_;  // With room for more.
};

}  // namespace tensim::riscv
