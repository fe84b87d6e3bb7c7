#pragma once

#include <optional>
#include <string>

#include "models/common/watchpoint.hpp"
#include "models/tensix/execution_unit.hpp"

namespace tensim {

inline constexpr unsigned kSemaphoreCount = 8;

class SyncUnitIf : public ExecutionUnitIf {
 public:
  // Stalls while the condition of this SEMWAIT says to keep waiting.
  virtual Stall check(isa::SEMWAIT wait) = 0;
  // What a stalled SEMWAIT, ATGETM or ATRELM waits for.
  virtual std::string explain(const Instruction& instruction) const = 0;
};

// Eight semaphores and four mutexes, or seven on Wormhole. STALLWAIT and SEMWAIT take a turn here
// too, on their way to the wait gate's latch.
class SyncUnit final : public sc_core::sc_module, public SyncUnitIf {
 public:
  explicit SyncUnit(const sc_core::sc_module_name& name) : sc_module(name) {}

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned /*thread*/, Cycle /*now*/) override { return {}; }
  Stall check(isa::SEMWAIT wait) override;
  std::string explain(const Instruction& instruction) const override;

  // The cores' side.
  uint32_t semaphore_value(unsigned index) const { return semaphores_[index].value; }
  Stall try_count(unsigned index, bool up, Cycle now);
  Watchpoint& watchpoint(unsigned index) { return semaphores_[index].watchpoint; }

 private:
  struct Semaphore {
    uint8_t value = 0;
    uint8_t max = 0;
    WaitList changed;
    Watchpoint watchpoint;
  };
  struct Mutex {
    std::optional<unsigned> holder;
    unsigned waiting_threads = 0;
  };

  Stall use_mutex(const Instruction& instruction);
  static void count(Semaphore& semaphore, bool up);
  static void set(Semaphore& semaphore, uint32_t value);
  std::optional<unsigned> first_unmet(isa::SEMWAIT wait) const;

  IssuePort port_;
  std::array<Semaphore, kSemaphoreCount> semaphores_;
  std::array<Mutex, 8> mutexes_;  // Number 1 does not exist.
  WaitList mutex_released_;
};

}  // namespace tensim
