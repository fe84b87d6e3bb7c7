#pragma once

#include "models/chip/chip_description.hpp"
#include "models/common/types.hpp"
#include "models/riscv/branch_predictor.hpp"
#include "models/riscv/instruction_cache.hpp"

namespace tensim::riscv {

// When a core's next instruction is there. Fetching runs ahead along the predicted path, so there a
// miss waits only for the rate at which lines arrive. The latency of L1 shows after a restart.
class FetchUnit {
 public:
  static constexpr uint32_t kNotTaken = BranchPredictor::kNotTaken;

  // The state that is not in the cache or the predictor.
  struct Position {
    uint32_t line = InstructionCache::kNoLine;
    uint32_t restarted_at_pc = kNotTaken;  // Until the next branch or jump.
    Cycle line_ready_at = 0;
    uint64_t next_fill_centicycle = 0;
    // A shortcut: these lines are known to be in the cache.
    uint32_t first_known = 0;
    uint32_t known = 0;
  };
  Position position;
  Journal journal;

  FetchUnit(CoreId core, const CoreTraits& traits, const RiscvParameters& parameters,
            uint32_t l1_bytes);

  // The cycle from which the instruction at `pc` is there. A miss starts its fetch.
  Cycle ready_at(uint32_t pc, Cycle now) {
    if (const uint32_t line = pc / kLineBytes; line != position.line) {
      position.line = line;
      if (!is_known(line)) enter(line, now);
    }
    return position.line_ready_at;
  }

  // Whether ready_at() would only note the line, for each of these words of L1 in turn.
  bool has_ready(uint32_t first_pc, uint32_t last_pc, Cycle now) {
    const uint32_t first = first_pc / kLineBytes;
    const uint32_t last = last_pc / kLineBytes;
    return position.line_ready_at <= now &&
           ((is_known(first) && is_known(last)) || comes_to_know(first, last));
  }
  void note_line_of(uint32_t pc) { position.line = pc / kLineBytes; }

  // A branch or jump executes, and goes to `outcome`: its target, or kNotTaken. Returns the first
  // cycle in which the next instruction can.
  Cycle resolve(uint32_t pc, uint32_t outcome, bool predicts, Cycle now) {
    const uint32_t expected = learn(pc, outcome, predicts);
    return expected == outcome ? now + 1 : recover(pc, expected, outcome, now);
  }
  // Its two halves. The first returns the outcome that was expected.
  uint32_t learn(uint32_t pc, uint32_t outcome, bool predicts);
  Cycle recover(uint32_t pc, uint32_t expected, uint32_t outcome, Cycle now);
  // Whether the branch at `pc` is in the cache with its target, and is expected to go there.
  bool foresees(uint32_t pc, uint32_t target) const {
    return predictor_.expects(pc, target) && pc != position.restarted_at_pc &&
           cache_.holds(pc / kLineBytes) && cache_.holds(target / kLineBytes);
  }
  // Fetching starts afresh at `pc`, whose instruction would execute in that cycle if it hit.
  void restart(uint32_t pc, Cycle cycle);
  void invalidate();

  // As in Scoreboard. The journal must have been cleared `then`.
  bool repeats(const Position& earlier, Cycle then, Cycle now) const;
  void postpone(Cycle cycles);
  void list_state(ControlState& state, Cycle next_issue);

 private:
  static constexpr uint64_t kCenticycles = 100;

  bool is_known(uint32_t line) const { return line - position.first_known < position.known; }
  // Returns whether the line was in the cache already.
  bool touch(uint32_t line);
  void enter(uint32_t line, Cycle now);
  bool comes_to_know(uint32_t first, uint32_t last);
  void fetch_wrong_path(uint32_t first);

  const RiscvParameters* parameters_;
  uint32_t l1_lines_;
  uint32_t fill_centicycles_;
  InstructionCache cache_;
  BranchPredictor predictor_;
};

}  // namespace tensim::riscv
