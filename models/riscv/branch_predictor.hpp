#pragma once

#include <array>
#include <cstdint>

namespace tensim::riscv {

// The real predictor is not documented. This one has two-bit counters that start out expecting
// backward branches to be taken, and remembers the last target of each indirect jump.
class BranchPredictor {
 public:
  struct Verdict {
    bool mispredicted;
    bool learned;  // The predictor has changed.
  };

  Verdict branch(uint32_t pc, bool backward, bool taken) {
    uint8_t& doubt = doubts_[pc / 4 % doubts_.size()];
    const uint8_t before = doubt;
    const bool as_static_rule = taken == backward;
    if (as_static_rule && doubt > 0) --doubt;
    if (!as_static_rule && doubt < 3) ++doubt;
    return {as_static_rule == (before >= 2), doubt != before};
  }

  Verdict indirect_jump(uint32_t pc, uint32_t target) {
    uint32_t& last = targets_[pc / 4 % targets_.size()];
    const bool changed = last != target;
    last = target;
    return {changed, changed};
  }

 private:
  std::array<uint8_t, 256> doubts_{};
  std::array<uint32_t, 16> targets_{};
};

}  // namespace tensim::riscv
