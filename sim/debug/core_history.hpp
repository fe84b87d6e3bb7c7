// The instructions that a core has executed and that nobody has looked at yet.
//
// Holding one core while another moves would change the timing, so the chip always moves as a
// whole. A core that seems to be held is shown as it was before the first of these steps.
#pragma once

#include <deque>

#include "sim/debug/backlog.hpp"

namespace tensim::debug {

struct MemoryUse {
  uint32_t address = 0;
  uint32_t bytes = 0;
  bool reads = false;
  bool writes = false;

  bool overlaps(uint32_t start, uint32_t length) const {
    return bytes != 0 && (start - address < bytes || address - start < length);
  }
};

struct Step {
  Cycle cycle = 0;
  std::optional<CoreRegisters> before = {};  // Empty in reset.
  Backlog::Mark pushed = 0;                  // Before it.
  riscv::Decoded instruction = {};
  MemoryUse use = {};
  uint32_t overwritten = 0;  // By a store.
  // If there is one, this is no instruction of the core's, but tells who else used that memory.
  std::string other_user = {};
  bool reported = false;  // As the hit of a watchpoint.
};

class CoreHistory {
 public:
  CoreHistory(Chip& chip, GridPoint place, CoreId id, const Backlog& backlog)
      : chip_(chip), view_(chip, place, id), backlog_(backlog) {}

  // Call these around a single cycle. They look rather than listen, since a parked core is silent.
  void before_cycle();
  void after_cycle();
  void add_use_by_other(const MemoryUse& use, const std::string& user);

  // The core at the present cycle.
  const CoreView& view();
  // The core as it was before the first step.
  std::optional<CoreRegisters> registers();
  std::optional<uint8_t> byte(uint32_t address);
  Backlog::Mark pushed();

  std::deque<Step> steps;

 private:
  Step next_step();

  Chip& chip_;
  CoreView view_;
  const Backlog& backlog_;
  Step next_;
  uint64_t executed_ = 0;
};

}  // namespace tensim::debug
