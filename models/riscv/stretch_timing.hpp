#pragma once

#include "models/chip/chip_description.hpp"
#include "models/riscv/code_caches.hpp"

namespace tensim::riscv {

// Neighbouring instructions of a block, as they were executed. A division is a stretch of its own,
// and has its cycles in place of the routes.
struct Stretch {
  const uint8_t* block;  // Its bytes.
  unsigned first;
  unsigned end;
  Routes routes;
};

// Takes stretches that have been fetched through a scoreboard.
struct StretchTimer {
  const RiscvParameters& parameters;
  Generation chip;
  DecodeCache& words;

  TimingCache::Timing time(const Stretch& stretch, const BriefDelays& met) const;
};

}  // namespace tensim::riscv
