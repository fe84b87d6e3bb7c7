// What the vector unit itself does about instructions that take two cycles.
#pragma once

#include "models/common/stall.hpp"
#include "models/tensix/sfpu/operation.hpp"

namespace tensim::sfpu {

using RegisterSet = uint32_t;

// The registers that the hardware takes an instruction to read. Where it is wrong, the instruction
// gets an old value.
RegisterSet apparent_reads(const Operation& op);

// It sees only what threads issue, never what a macro schedules.
class Interlock {
 public:
  explicit Interlock(const Traits& traits) : complete_(traits.interlocks) {}

  Stall check(const Operation& op, Cycle now) const;
  void note_issue(const Operation& op, Cycle ready_at);
  void list_state(ControlState& state);

 private:
  bool complete_;  // If not, only SFPSWAP holds anything back.
  Cycle only_nops_until_ = 0;
  Cycle all_ready_at_ = 0;
  std::array<Cycle, 8> ready_at_{};
};

}  // namespace tensim::sfpu
