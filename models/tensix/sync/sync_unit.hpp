#pragma once

#include <functional>
#include <optional>
#include <string>

#include "models/common/watchpoint.hpp"
#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/register_bus.hpp"
#include "models/tile/status.hpp"

namespace tensim {

inline constexpr unsigned kSemaphoreCount = 8;

class SyncUnitIf : public ExecutionUnitIf {
 public:
  // Stalls while the condition of this SEMWAIT says to keep waiting.
  virtual Stall check(isa::SEMWAIT wait) = 0;
  // The same for a STREAMWAIT.
  virtual Stall check_stream(const Instruction& wait, Cycle now) = 0;
  // Fills in what a stalled SEMWAIT, STREAMWAIT, ATGETM or ATRELM waits for.
  virtual void explain(const Instruction& instruction, Wait& wait) const = 0;
};

// Eight semaphores and four mutexes, or seven on Wormhole. STALLWAIT and SEMWAIT take a turn here
// too, on their way to the wait gate's latch.
class SyncUnit final : public sc_core::sc_module, public SyncUnitIf, private Watcher {
 public:
  sc_core::sc_port<ConfigIf> config{"config"};
  sc_core::sc_port<RegisterBusIf> registers{"registers"};
  // What announces a change of a register. Without an answer, STREAMWAIT looks in every cycle.
  std::function<Watchpoint*(uint32_t address)> watchpoint_of_register;
  NodeObserver* observer = nullptr;

  explicit SyncUnit(const sc_core::sc_module_name& name) : sc_module(name) {}

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned /*thread*/, Cycle /*now*/) override { return {}; }
  Stall check(isa::SEMWAIT wait) override;
  Stall check_stream(const Instruction& wait, Cycle now) override;
  void explain(const Instruction& instruction, Wait& wait) const override;
  SemaphoreHistory history(unsigned index) const;
  uint32_t semaphore_max(unsigned index) const { return semaphores_[index].max; }
  std::optional<unsigned> mutex_holder(unsigned index) const { return mutexes_[index].holder; }
  void list_state(ControlState& state);

  // The cores' side.
  uint32_t semaphore_value(unsigned index) const { return semaphores_[index].value; }
  // `store` has no word: it only tells where the core was.
  Stall try_count(unsigned index, bool up, const Instruction& store, Cycle now);
  Watchpoint& watchpoint(unsigned index) { return semaphores_[index].watchpoint; }

 private:
  struct Counts {
    uint64_t total = 0;
    Instruction last;
    Cycle last_at = 0;
  };
  struct Semaphore {
    uint8_t value = 0;
    uint8_t max = 0;
    Counts posts;
    Counts gets;
    WaitList changed;
    Watchpoint watchpoint;
  };
  struct Mutex {
    std::optional<unsigned> holder;
    unsigned waiting_threads = 0;
  };

  void before_change() override { register_changed_.wake_all(); }
  uint32_t stream_of(const Instruction& wait) const;
  Stall use_mutex(const Instruction& instruction);
  void count(Semaphore& semaphore, bool up, const Instruction& by, Cycle now);
  void set(Semaphore& semaphore, uint32_t value, const Instruction& by);
  std::optional<unsigned> first_unmet(isa::SEMWAIT wait) const;

  IssuePort port_;
  std::array<Semaphore, kSemaphoreCount> semaphores_;
  std::array<Mutex, 8> mutexes_;  // Number 1 does not exist.
  WaitList mutex_released_;
  std::array<uint32_t, kThreads> stream_targets_{};
  WaitList register_changed_;
};

}  // namespace tensim
