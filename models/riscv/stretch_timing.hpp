#pragma once

#include "models/riscv/code_caches.hpp"
#include "models/riscv/fetch_unit.hpp"

namespace tensim::riscv {

// Neighbouring instructions of a block, as they were executed. A division is a stretch of its own,
// and has its cycles in place of the routes.
struct Stretch {
  const uint8_t* block;  // Its bytes.
  uint32_t block_pc;
  unsigned first;
  unsigned end;
  Routes routes;
};

// Takes stretches through a scoreboard.
struct StretchTimer {
  const RiscvParameters& parameters;
  Generation chip;
  DecodeCache& words;
  FetchUnit* fetch_unit;  // Null if all of the code is there already.

  // The execute stage is free from `now`.
  TimingCache::Timing time(const Stretch& stretch, const BriefDelays& met, Cycle now) const;
};

}  // namespace tensim::riscv
