// What the wait gates see of a backend unit.
#pragma once

#include <systemc>

#include "models/common/fault.hpp"
#include "models/common/stall.hpp"
#include "models/isa/disassembler.hpp"
#include "models/observe/observer.hpp"
#include "models/tensix/instruction.hpp"

namespace tensim {

// Runs `work`, and blames `instruction` for any fault in it.
template <typename Work>
[[gnu::always_inline]] inline decltype(auto) on_behalf_of(const Instruction& instruction, Cycle now,
                                                          Work work) {
  try {
    return work();
  } catch (Fault& fault) {
    instruction.take_blame(fault, now);
    throw;
  }
}

[[noreturn]] inline void throw_opcode_not_modelled(const Instruction& instruction) {
  throw_not_modelled("the instruction " +
                     isa::disassemble(instruction.word & 0xFF000000, instruction.chip));
}

// Tells where a unit's time goes: see event::Activity.
inline void announce_activity(NodeObserver* observer, Part unit, uint32_t busy, StallReason then,
                              const Instruction* instruction = nullptr, uint32_t datums = 0) {
  if (is_timing(observer))
    observer->on(event::Activity{unit, busy, then, instruction, nullptr, datums});
}

// The answer to an instruction at the wait gate. It fits two of the host's registers.
class Admission {
 public:
  Admission(Stall stall = {})  // NOLINT(google-explicit-constructor)
      : reason_(stall.reason), until_(stall.until) {}
  static Admission holding_thread(uint32_t cycles) {
    Admission accepted;
    accepted.thread_cycles_ = cycles;
    return accepted;
  }

  Stall stall() const { return {reason_, until_}; }
  // Until the thread may issue again.
  uint32_t thread_cycles() const { return thread_cycles_; }

 private:
  StallReason reason_;
  uint32_t thread_cycles_ = 1;
  WaitList* until_;
};

class ExecutionUnitIf : public virtual sc_core::sc_interface {
 public:
  // Starts the instruction, or says why it must stay at the gate.
  virtual Admission try_issue(const Instruction& instruction, Cycle now) = 0;
  // Stalls while the unit has work of this thread in any stage.
  virtual Stall drained(unsigned thread, Cycle now) = 0;
};

// An issue port that the three threads take in turn when they contend.
class IssuePort {
 public:
  bool grant(unsigned thread, Cycle now) {
    if (now >= free_at_ && waiting_ == 0) [[likely]]
      return true;
    if (now > free_at_ || (now == free_at_ && !must_yield(thread))) return true;
    waiting_ |= 1U << thread;
    return false;
  }

  void occupy(unsigned thread, Cycle until) {
    waiting_ &= ~(1U << thread);
    last_ = thread;
    free_at_ = until;
  }

  // The thread was granted this cycle but cannot use it. The next is then its own too.
  void keep_turn(unsigned thread, Cycle now) {
    waiting_ |= 1U << thread;
    last_ = thread == 0 ? kThreads - 1 : thread - 1;
    free_at_ = now + 1;
  }

  Cycle free_at() const { return free_at_; }
  void list_state(ControlState& state);

 private:
  bool must_yield(unsigned thread) const {
    const auto after = [](unsigned number) { return number + 1 == kThreads ? 0 : number + 1; };
    for (unsigned other = after(last_); other != thread; other = after(other)) {
      if ((waiting_ >> other & 1) != 0) return true;
    }
    return false;
  }

  Cycle free_at_ = 0;
  unsigned waiting_ = 0;
  unsigned last_ = 0;
};

// How many instructions each thread has inside a unit.
class InFlight {
 public:
  void enter(unsigned thread) { ++counts_[thread]; }
  void leave(unsigned thread) {
    if (--counts_[thread] == 0) emptied_.wake_all();
  }
  Stall drained(unsigned thread, StallReason reason) {
    return counts_[thread] == 0 ? Stall{} : Stall{reason, &emptied_};
  }

 private:
  std::array<uint32_t, kThreads> counts_{};
  WaitList emptied_;
};

}  // namespace tensim
