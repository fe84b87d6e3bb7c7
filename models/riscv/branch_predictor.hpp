#pragma once

#include "models/common/bits.hpp"
#include "models/riscv/journal.hpp"

namespace tensim::riscv {

// The real predictor is not documented; this is the simplest that times loops as silicon does. A
// table, indexed by address, holds the target of each branch or jump that was taken the last time.
// Whatever is not in it is expected to fall through.
class BranchPredictor {
 public:
  static constexpr uint32_t kNotTaken = ~0U;

  explicit BranchPredictor(uint32_t entries) : count_(entries), entries_(entries) {}

  // Learns the outcome, and returns the one that was expected. Each is a target or kNotTaken.
  uint32_t resolve(uint32_t pc, uint32_t outcome, Journal& journal) {
    Entry& entry = entries_[wrap(pc / 4, count_)];
    const uint32_t expected = entry.pc == pc ? entry.target : kNotTaken;
    journal.write(entry.pc, outcome == kNotTaken ? kNotTaken : pc);
    journal.write(entry.target, outcome);
    return expected;
  }

 private:
  struct Entry {
    uint32_t pc = kNotTaken;
    uint32_t target = kNotTaken;
  };

  uint32_t count_;
  std::vector<Entry> entries_;
};

}  // namespace tensim::riscv
