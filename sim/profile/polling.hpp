// Tells a loop that waits from one that works.
#pragma once

#include <span>

#include "models/riscv/decoder.hpp"
#include "sim/profile/part_state.hpp"

namespace tensim::profile {

// An instruction that a core executed, or the start of a stall.
struct CoreStep {
  enum class Kind : uint8_t {
    stall,
    plain,
    local_load,
    local_store,
    read,    // Of what others can change: L1, a register or a CSR.
    effect,  // Others can see it, so no polling loop has one.
  };

  Cycle at;
  PartState state;
  Kind kind = Kind::stall;
  StallReason then = StallReason::none;
  uint32_t address = 0;
  riscv::Decoded instruction = {};
};

CoreStep::Kind kind_of(const riscv::Decoded& instruction, uint32_t address);

// `turn` runs from a read to just before that read happens again. It polls if it branches on what
// it reads, and leaves nothing changed for the next turn but perhaps a count of turns. Returns the
// read that says most about the wait, or null if the turn is work.
const CoreStep* polled_by(std::span<const CoreStep> turn);

// What polling this address is called.
StallReason poll_reason(uint32_t address);

}  // namespace tensim::profile
