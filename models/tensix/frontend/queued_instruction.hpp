#pragma once

#include "models/tensix/execution_unit.hpp"

namespace tensim {

// What Auto TTSync tells apart, a bit for each: three parts of each configuration bank, the GPRs
// and the TDMA registers.
using Resources = uint8_t;

// What Auto TTSync believes an instruction does. Empty while it is off.
struct ResourceUse {
  Resources reads = 0;
  Resources writes = 0;
  uint8_t linger_cycles = 0;  // At the gate, after a store has held it up.

  Resources touched() const { return reads | writes; }
};

// An instruction in a thread's front end. One from a MOP or a REPLAY has the use declared for that.
struct alignas(16) QueuedInstruction : Instruction {
  ResourceUse use;
  std::array<uint8_t, 5>
      padding{};  // Else it is copied by overlapping moves, which stall the host.
};

}  // namespace tensim
