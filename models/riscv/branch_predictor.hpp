#pragma once

#include "models/common/bits.hpp"
#include "models/common/types.hpp"
#include "models/riscv/journal.hpp"

namespace tensim::riscv {

// The simplest predictor that times loops as silicon does. A table, indexed by address, holds the
// target of each branch or jump that was taken the last time. Whatever is not in it is expected to
// fall through.
class BranchPredictor {
 public:
  static constexpr uint32_t kNotTaken = ~0U;

  BranchPredictor(uint32_t entries, bool folds_address)
      : count_(entries), folds_address_(folds_address), entries_(entries) {}

  // Learns the outcome, and returns the one that was expected. Each is a target or kNotTaken.
  uint32_t resolve(uint32_t pc, uint32_t outcome, Journal& journal) {
    Entry& entry = entries_[index_of(pc)];
    const uint32_t expected = entry.pc == pc ? entry.target : kNotTaken;
    if (expected == outcome && entry.target == outcome) return expected;
    journal.write(entry.pc, outcome == kNotTaken ? kNotTaken : pc);
    journal.write(entry.target, outcome);
    return expected;
  }

  bool expects(uint32_t pc, uint32_t target) const {
    const Entry& entry = entries_[index_of(pc)];
    return entry.pc == pc && entry.target == target;
  }
  void list_state(ControlState& state) const;

 private:
  struct Entry {
    uint32_t pc = kNotTaken;
    uint32_t target = kNotTaken;
  };

  uint32_t index_of(uint32_t pc) const {
    return wrap(folds_address_ ? folded(pc) : pc / 4, count_);
  }
  // Wormhole makes its four bits of index from bits 2 to 8. The rest serve a larger table.
  static uint32_t folded(uint32_t pc) {
    return bits(pc, 2, 1) | bits(pc ^ pc >> 1, 3, 1) << 1 | bits(pc ^ pc >> 2, 5, 2) << 2 |
           bits(pc, 4, 1) << 4 | pc >> 7 << 5;
  }

  uint32_t count_;
  bool folds_address_;
  std::vector<Entry> entries_;
};

}  // namespace tensim::riscv
