#pragma once

#include <optional>

#include "models/riscv/data_cache.hpp"
#include "models/riscv/extensions/extension_unit.hpp"
#include "models/riscv/fetch_unit.hpp"
#include "models/riscv/scoreboard.hpp"

namespace tensim::riscv {

// Proves that a core is in a loop which will repeat, cycle for cycle, until something that it reads
// changes. Such a core need not be simulated, and cannot end a deadlock.
//
// A loop is suspected when a backward jump lands twice on the same place with the same registers
// and nothing was stored between. The next turn is then a trial, in which the core watches
// everything that it fetches and loads. If that too ends in the same state, the proof is complete.
// The data cache flushes itself only every so many turns, so each failed trial doubles the number
// of turns that the next may take.
class SpinDetector {
 public:
  struct Loop {
    uint32_t head = 0;
    Cycle period = 0;
    uint64_t instructions = 0;
    std::optional<uint32_t> polled_address;
    uint32_t polled_value = 0;
    uint32_t polling_pc = 0;
    uint32_t polling_caller = 0;
  };

  // The core did or saw something that need not repeat.
  void forget() { stage_ = Stage::unaware; }
  bool on_trial() const { return stage_ == Stage::on_trial; }
  bool proven() const { return stage_ == Stage::proven; }
  const Loop& loop() const { return loop_; }

  void note_load(uint32_t pc, uint32_t caller, uint32_t address, uint32_t value) {
    loop_.polled_address = address;
    loop_.polled_value = value;
    loop_.polling_pc = pc;
    loop_.polling_caller = caller;
  }

  // Returns true at the moment that a loop is proven.
  bool on_backward_jump(uint32_t target, const IntegerRegisters& registers,
                        const Scoreboard& scoreboard, const FetchUnit& fetch_unit,
                        const DataCache& cache, uint64_t instructions, Cycle now) {
    if (stage_ == Stage::proven) return false;
    // Calls and returns within the loop jump backward too.
    if (stage_ != Stage::unaware && target != head_ && ++other_jumps_ < kMaxOtherJumps)
      return false;
    other_jumps_ = 0;
    if (stage_ == Stage::unaware || target != head_ || registers != registers_) {
      stage_ = Stage::suspecting;
      head_ = target;
      registers_ = registers;
      turns_allowed_ = 1;
      return false;
    }
    if (on_trial() && cache == trial_cache_ && trial_scoreboard_ && trial_fetch_unit_ &&
        scoreboard.repeats(*trial_scoreboard_, trial_start_, now) &&
        fetch_unit.repeats(*trial_fetch_unit_, trial_start_, now)) {
      stage_ = Stage::proven;
      loop_.head = head_;
      loop_.period = now - trial_start_;
      loop_.instructions = instructions - trial_instructions_;
      return true;
    }
    if (on_trial()) {
      if (++turns_ < turns_allowed_) return false;
      turns_allowed_ *= 2;
    }
    stage_ = Stage::on_trial;
    turns_ = 0;
    trial_cache_ = cache;
    loop_ = {};
    trial_scoreboard_ = scoreboard;
    trial_fetch_unit_ = fetch_unit;
    trial_start_ = now;
    trial_instructions_ = instructions;
    return false;
  }

 private:
  enum class Stage { unaware, suspecting, on_trial, proven };
  static constexpr unsigned kMaxOtherJumps = 8;

  Stage stage_ = Stage::unaware;
  uint32_t head_ = 0;
  unsigned other_jumps_ = 0;
  IntegerRegisters registers_{};
  std::optional<Scoreboard> trial_scoreboard_;
  std::optional<FetchUnit> trial_fetch_unit_;
  DataCache trial_cache_{0};
  uint64_t turns_ = 0;
  uint64_t turns_allowed_ = 1;
  Cycle trial_start_ = 0;
  uint64_t trial_instructions_ = 0;
  Loop loop_;
};

}  // namespace tensim::riscv
