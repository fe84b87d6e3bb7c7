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
    bool is_pair = false;
  };

  // A load and a branch back to it, which leave the fetch unit's times alone. They keep their
  // rhythm through any values for which the branch is taken.
  struct Pair {
    Decoded load;
    Decoded branch;
    Cycle loaded_at = 0;  // In some turn.
    Cycle changed_at = 0;
    uint32_t loaded_before = 0;  // By the last turn before that change.
  };

  enum class Stage { unaware, suspecting, on_trial, proven };
  struct Suspicion {
    Stage stage = Stage::unaware;
    uint32_t head = 0;
    unsigned other_jumps = 0;
    unsigned changed_turns = 0;
    unsigned differing = 0;  // The register that last told two turns apart.
    IntegerRegisters registers{};
  };
  Suspicion suspicion;

  // While it is unaware, nothing else means anything.
  void save(Suspicion& copy) const {
    copy.stage = suspicion.stage;
    if (suspicion.stage != Stage::unaware) copy = suspicion;
  }
  // The core did or saw something that need not repeat.
  void forget() { suspicion.stage = Stage::unaware; }
  bool on_trial() const { return rarely(suspicion.stage == Stage::on_trial); }
  bool proven() const { return suspicion.stage == Stage::proven; }
  const Loop& loop() const { return loop_; }
  void list_state(ControlState& state) const;

  // Only a trial needs to know what earlier instructions changed.
  void drop_unneeded(Journal& journal) const {
    if (!on_trial()) journal.clear();
  }

  void note_load(uint32_t pc, uint32_t caller, uint32_t address, uint32_t value) {
    loop_.polled_address = address;
    loop_.polled_value = value;
    loop_.polling_pc = pc;
    loop_.polling_caller = caller;
  }

  // Call note_load() too.
  void prove_pair(uint32_t head, Cycle period, const Pair& pair) {
    suspicion.stage = Stage::proven;
    loop_.head = head;
    loop_.period = period;
    loop_.instructions = 2;
    loop_.is_pair = true;
    pair_ = pair;
  }
  const Pair& pair() const { return pair_; }
  // What the pair's last load before this cycle gave.
  uint32_t loaded_before(Cycle now) const {
    const bool has_seen_change =
        now - pair_.changed_at > loop_.period ||
        now - pair_.changed_at > (now - 1 - pair_.loaded_at) % loop_.period;
    return has_seen_change ? loop_.polled_value : pair_.loaded_before;
  }
  void note_new_value(uint32_t value, Cycle now) {
    pair_.loaded_before = loaded_before(now);
    pair_.changed_at = now;
    loop_.polled_value = value;
  }

  // Whether a backward jump ends a turn that changed no register. One that `links` is about to
  // change a register, so for that the answer errs towards yes.
  bool may_repeat(uint32_t target, const IntegerRegisters& registers, bool links = false) {
    Suspicion& last = suspicion;
    if (last.stage == Stage::unaware || target != last.head) return false;
    if (links) return true;
    if (registers[last.differing] != last.registers[last.differing]) return false;
    if (registers == last.registers) return true;
    last.differing = std::ranges::mismatch(registers, last.registers).in1 - registers.begin();
    return false;
  }

  // Call it after each backward jump, unless the loop is proven.
  void note_jump(uint32_t target, const IntegerRegisters& registers, bool repeats) {
    Suspicion& last = suspicion;
    // Calls and returns within the loop jump backward too.
    if (last.stage != Stage::unaware && target != last.head && ++last.other_jumps < kMaxOtherJumps)
      return;
    last.other_jumps = 0;
    if (repeats) return;
    // A loop that has changed a register in several turns is probably counting.
    last.changed_turns =
        last.stage == Stage::suspecting && target == last.head ? last.changed_turns + 1 : 0;
    if (last.changed_turns > 2 && last.changed_turns % kTurnsBetweenLooks != 0) return;
    last.stage = Stage::suspecting;
    last.head = target;
    last.registers = registers;
  }

  // Call it after a jump that repeats, if nothing is on its way to or from memory. Returns true at
  // the moment that the loop is proven.
  [[gnu::noinline]] bool try_turn(Scoreboard& scoreboard, FetchUnit& fetch_unit,
                                  const DataCache& cache, uint64_t instructions, Cycle now) {
    if (!on_trial()) {
      turns_allowed_ = 1;
    } else if (cache == trial_cache_ && scoreboard.repeats(trial_scoreboard_, trial_start_, now) &&
               fetch_unit.repeats(trial_position_, trial_start_, now)) {
      suspicion.stage = Stage::proven;
      loop_.head = suspicion.head;
      loop_.period = now - trial_start_;
      loop_.instructions = instructions - trial_instructions_;
      return true;
    } else if (++turns_ < turns_allowed_) {
      return false;
    } else {
      turns_allowed_ *= 2;
    }
    suspicion.stage = Stage::on_trial;
    turns_ = 0;
    loop_ = {};
    trial_cache_ = cache;
    scoreboard.note_delays(trial_scoreboard_);
    trial_position_ = fetch_unit.position;
    fetch_unit.journal.clear();
    trial_start_ = now;
    trial_instructions_ = instructions;
    return false;
  }

 private:
  static constexpr unsigned kMaxOtherJumps = 8;
  static constexpr unsigned kTurnsBetweenLooks = 8;

  Loop loop_;
  Pair pair_;
  FetchUnit::Position trial_position_;
  DataCache trial_cache_{0};
  uint64_t turns_ = 0;
  uint64_t turns_allowed_ = 1;
  Cycle trial_start_ = 0;
  uint64_t trial_instructions_ = 0;
  Scoreboard::Delays trial_scoreboard_;
};

}  // namespace tensim::riscv
