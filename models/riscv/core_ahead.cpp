// A core runs ahead of its tile's time through the instructions that nothing else can see: integer
// arithmetic, jumps, its local RAM and loads from L1. It keeps a checkpoint until the tile has
// caught up. If somebody looks at the core before then, or changes what it has read, the core goes
// back to the checkpoint and repeats the cycles up to the present one at a time. So running ahead
// changes nothing but the speed.
#include "models/riscv/core.hpp"
#include "models/riscv/instruction_kind.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {

// The same instructions as in core.cpp and core_memory.cpp, with the scoreboard's head in the
// host's registers. An instruction that takes a cycle and waits for nothing only adds to `now_`.
class Core::Burst {
 public:
  explicit Burst(Core& core)
      : core_(core),
        state_(*core.state_),
        scoreboard_(state_.scoreboard),
        now_(scoreboard_.head.stage_free_at),
        uncounted_(now_),
        retired_(scoreboard_.head.all_retired_at),
        awaited_(static_cast<uint32_t>(scoreboard_.head.late_registers)) {}

  // Returns the cycle in which the first instruction that is not private can issue.
  Cycle run(uint32_t most_lines) {
    uint32_t pc = state_.pc;
    do {
      wait_until(state_.fetch_unit.ready_at(pc, now_));
      line_ = pc & -kLineBytes;
      code.include(line_, line_ + kLineBytes);
      const EarlyStep* step =
          core_.shared_.code->lines.decoded(&core_.l1_bytes_[line_], core_.chip_);
      if (!run_line(step, step + pc % kLineBytes / 4, pc)) break;
    } while (--most_lines != 0 && pc < core_.l1_bytes_.size());

    const Cycle executed = now_ - uncounted_;
    state_.pc = pc;
    core_.instructions_ += executed;
    scoreboard_.head.stage_free_at = now_;
    scoreboard_.head.all_retired_at = std::max(retired_ + executed, now_);
    return now_;
  }

  AddressBounds code;
  AddressBounds data;

 private:
  // An instruction that is not private stops the burst, and changes nothing.
  enum class Flow { onward, jumped, stop };

  // Moves `pc` on, and returns false to stop there.
  bool run_line(const EarlyStep* first, const EarlyStep* step, uint32_t& pc) {
    for (;; ++step) {
      if ((step->sources & awaited_) != 0) [[unlikely]] {
        wait_until(std::max(scoreboard_.ready_at(step->rs1), scoreboard_.ready_at(step->rs2)));
        awaited_ &= ~step->sources;
      }
      Flow flow = Flow::stop;
      switch (step->op) {
#define INSTRUCTION(name, mnemonic, format, bits)                           \
  case Op::name:                                                            \
    flow = execute<Op::name, kind_of(Op::name, Format::format)>(*step, pc); \
    break;
#include "models/riscv/instructions.def"
#undef INSTRUCTION
        case EarlyStep::kEndOfLine: pc = line_ + kLineBytes; return true;
        case EarlyStep::kStop: break;
        default: __builtin_unreachable();
      }
      if (flow == Flow::jumped) return true;
      if (flow == Flow::stop) {
        pc = line_ + 4 * (step - first);
        return false;
      }
    }
  }

  template <Op kOp, Kind kKind>
  Flow execute(const EarlyStep& step, uint32_t& next_pc) {
    const uint32_t a = state_.x[step.rs1];
    const uint32_t b = state_.x[step.rs2];
    if constexpr (kKind == Kind::arithmetic) {
      return complete(step, compute(kOp, a, b + step.immediate));
    } else if constexpr (kKind == Kind::multiply_divide) {
      const auto [latency, cycles] = core_.multiply_divide_time(kOp, a, b);
      const Cycle stage_free_at = now_ + cycles;
      complete_late(step, compute(kOp, a, b), now_ + latency);
      wait_until(stage_free_at);
      return Flow::onward;
    } else if constexpr (kKind == Kind::upper_pc) {
      return complete(step, line_ + step.offset + step.immediate);
    } else if constexpr (kKind == Kind::load) {
      return load<kOp>(step, (a + step.immediate) & -bytes_of(kOp));
    } else if constexpr (kKind == Kind::store) {
      const uint32_t address = (a + step.immediate) & -bytes_of(kOp);
      if (!reaches_local_ram(address)) return Flow::stop;
      core_.write_local(address, bytes_of(kOp), b);
      ++now_;
      return Flow::onward;
    } else if constexpr (kKind != Kind::other) {
      const uint32_t pc = line_ + step.offset;
      return jump<kKind>(step, pc, outcome_of(kKind, kOp, pc, a, b, step.immediate), next_pc);
    } else {
      __builtin_unreachable();
    }
  }

  static constexpr uint32_t bytes_of(Op op) {
    if (op == Op::lw || op == Op::sw) return 4;
    return op == Op::lh || op == Op::lhu || op == Op::sh ? 2 : 1;
  }

  void wait_until(Cycle cycle) {
    if (cycle <= now_) return;
    uncounted_ += cycle - now_;
    now_ = cycle;
  }

  Flow complete(const EarlyStep& step, uint32_t result) {
    const unsigned rd = step.rd;
    state_.x[rd] = result;
    state_.x[0] = 0;
    scoreboard_.clear_result(rd);
    ++now_;
    return Flow::onward;
  }

  Flow complete_late(const EarlyStep& step, uint32_t result, Cycle result_at) {
    const unsigned rd = step.rd;
    complete(step, result);
    scoreboard_.expect_result(rd, result_at);
    scoreboard_.head.late_registers |= 1U << rd;
    awaited_ |= 1U << rd;
    retired_ = std::max(retired_, result_at - (now_ - uncounted_));
    return Flow::onward;
  }

  template <Kind kKind>
  Flow jump(const EarlyStep& step, uint32_t pc, uint32_t outcome, uint32_t& next_pc) {
    const bool taken = kKind != Kind::branch || outcome != FetchUnit::kNotTaken;
    if (taken && !core_.is_word_of_l1(outcome)) return Flow::stop;
    // What may start the trial of a polling loop has to wait for its own cycle.
    if (outcome <= pc && state_.spin.may_repeat(outcome, state_.x, step.rd != 0)) return Flow::stop;
    const Cycle stage_free_at = core_.follow_jump(kKind, step.rd, pc, outcome, now_);
    complete(step, pc + 4);
    wait_until(stage_free_at);
    if (outcome <= pc) state_.spin.note_jump(outcome, state_.x, false);
    next_pc = taken ? outcome : pc + 4;
    return Flow::jumped;
  }

  bool reaches_local_ram(uint32_t address) const {
    return core_.is_local(address) && now_ >= state_.local_ram_ready_at;
  }

  template <Op kOp>
  Flow load(const EarlyStep& step, uint32_t address) {
    constexpr Decoded kLoad{.op = kOp};
    if (address >= core_.l1_bytes_.size()) {
      if (!reaches_local_ram(address)) return Flow::stop;
      return complete_late(step, extend_loaded(kLoad, core_.read_local(address)),
                           now_ + core_.parameters_.load_latency_local);
    }
    if (rarely(data.empty()) && !core_.prepare_early_loads()) return Flow::stop;
    const StoreQueue::Outlook& stores = core_.checkpoint_.stores;
    const Cycle turn = std::max(now_, scoreboard_.load_slot_at());
    if (stores.lines.overlaps(address, 1) || turn >= stores.no_eviction_before) [[unlikely]]
      return Flow::stop;
    data.include(address & -kLineBytes, (address & -kLineBytes) + kLineBytes);
    wait_until(turn);
    const DataCache::Read read = core_.read_l1(address);
    return complete_late(step, extend_loaded(kLoad, read.word >> address % 4 * 8),
                         core_.book_l1_load(read.hit, now_));
  }

  Core& core_;
  State& state_;
  Scoreboard& scoreboard_;
  Cycle now_;
  Cycle uncounted_;  // What is left of now_ without the instructions of this burst.
  // Instructions retire one a cycle, so all have by this plus their count, or else by now_.
  Cycle retired_;
  uint32_t awaited_;  // The registers whose results may not be there yet.
  uint32_t line_ = 0;
};

// Returns false if the core must load nothing from L1 early: observers, for one, hear of each load.
[[gnu::noinline]] bool Core::prepare_early_loads() {
  if (observer_ != nullptr || jitter_.on() ||
      parameters_.load_latency_l1 > parameters_.retire_queue_depth ||
      (state_->csrs.loads_wait_for_stores() && !stores.empty()))
    return false;
  checkpoint_.stores = {};
  stores.foresee(checkpoint_.stores);
  if (data_cache.exists()) checkpoint_.data_cache = data_cache;
  return true;
}

// Only a guess at whether a checkpoint would pay, since the burst decides for itself.
bool Core::would_gain_by_running_ahead(DecodeCache& cache) const {
  constexpr uint32_t kFewestInstructions = 3;
  constexpr unsigned kStackPointer = 2;
  const State& state = *state_;
  const SpinDetector::Stage stage = state.spin.suspicion.stage;
  if (stage >= SpinDetector::Stage::on_trial ||
      state.pc >= l1_bytes_.size() - 4 * kFewestInstructions)
    return false;
  for (uint32_t ahead = 0; ahead < kFewestInstructions; ++ahead) {
    const Decoded& next = decoded_in_l1(state.pc + 4 * ahead, cache);
    if (next.kind == Kind::other) return false;
    if (next.kind < Kind::branch) continue;
    if (next.kind < Kind::load) {
      // Most likely a backward one closes a polling loop.
      if (next.kind == Kind::branch && as_signed(next.immediate) > 0) continue;
      if (stage != SpinDetector::Stage::unaware && state.spin.suspicion.changed_turns < 2)
        return false;
      if (next.kind == Kind::branch) continue;
      break;
    }
    const uint32_t address = state.x[next.rs1] + next.immediate;
    if (next.rs1 != kStackPointer && !is_local(address) &&
        (next.kind == Kind::store || (ahead == 0 && address >= l1_bytes_.size())))
      return false;
  }
  return state.pc % 4 == 0 && may_run_ahead() && has_brief_instructions_ &&
         !state.scoreboard.is_crowded();
}

[[gnu::flatten, gnu::noinline]] Cycle Core::run_ahead() {
  save_checkpoint();
  Burst burst(*this);
  const Cycle next = burst.run(lines_ahead_);
  checkpoint_.has_data_cache = !burst.data.empty() && data_cache.exists();
  if (const Claims& claims = l1->claims();
      claims.any() && (claims.are_late(burst.code) || claims.are_late(burst.data))) [[unlikely]] {
    // It may have read bytes that a packet should have replaced by now.
    restore_checkpoint();
    lines_ahead_ = kFewestLinesAhead;
    return state_->scoreboard.stage_free_at();
  }
  l1->early_reads().add(id_, *this, burst.code, burst.data);
  is_ahead_ = true;
  return next;
}

void Core::save_checkpoint() {
  State& state = *state_;
  state.fetch_unit.journal.clear();
  checkpoint_.pc = state.pc;
  checkpoint_.caller = calls.current();
  checkpoint_.instructions = instructions_;
  checkpoint_.x = state.x;
  checkpoint_.fetch_position = state.fetch_unit.position;
  checkpoint_.suspicion = state.spin.suspicion;
  state.scoreboard.note_delays(checkpoint_.delays);
}

[[gnu::noinline]] void Core::restore_checkpoint() {
  State& state = *state_;
  state.fetch_unit.journal.undo();
  state.pc = checkpoint_.pc;
  calls.go_back_to(checkpoint_.caller);
  instructions_ = checkpoint_.instructions;
  state.x = checkpoint_.x;
  state.fetch_unit.position = checkpoint_.fetch_position;
  state.spin.suspicion = checkpoint_.suspicion;
  state.scoreboard.go_back_to(checkpoint_.delays);
  if (checkpoint_.has_data_cache) data_cache = checkpoint_.data_cache;
}

// The tile has caught up. Each time that it does, the core may go twice as far.
void Core::confirm_running_ahead() {
  is_ahead_ = false;
  l1->early_reads().remove(id_);
  lines_ahead_ = std::min(2 * lines_ahead_, kMostLinesAhead);
}

void Core::take_back() {
  if (!std::exchange(is_ahead_, false)) return;
  l1->early_reads().remove(id_);
  lines_ahead_ = kFewestLinesAhead;
  restore_checkpoint();
  DecodeCache& cache = CodeCaches::of_this_thread(chip_).words;
  for (due_ = state_->scoreboard.stage_free_at(); due_ < next_turn();) due_ = issue(due_, cache);
  if (checkpoint_.has_data_cache && checkpoint_.stores.no_eviction_before != kNever &&
      stores.empty())
    data_cache.evict(checkpoint_.stores.lines.first);  // As the store did, after those loads.
  wake();
}

}  // namespace tensim::riscv
