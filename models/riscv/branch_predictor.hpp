#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace tensim::riscv {

// The real predictor is not documented; this is the simplest that times loops as silicon does. A
// table, indexed by address, holds the target of each branch or jump that was taken the last time.
// Whatever is not in it is expected to fall through.
class BranchPredictor {
 public:
  static constexpr uint32_t kNotTaken = ~0U;

  explicit BranchPredictor(uint32_t entries) : entries_(entries) {}
  bool operator==(const BranchPredictor&) const = default;

  // Learns the outcome, and returns the one that was expected. Each is a target or kNotTaken.
  uint32_t resolve(uint32_t pc, uint32_t outcome) {
    Entry& entry = entries_[pc / 4 % static_cast<uint32_t>(entries_.size())];
    const Entry before = std::exchange(entry, outcome == kNotTaken ? Entry{} : Entry{pc, outcome});
    return before.pc == pc ? before.target : kNotTaken;
  }

 private:
  struct Entry {
    uint32_t pc = kNotTaken;
    uint32_t target = kNotTaken;
    bool operator==(const Entry&) const = default;
  };

  std::vector<Entry> entries_;
};

}  // namespace tensim::riscv
