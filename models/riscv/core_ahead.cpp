// A core runs ahead of its tile's time through the instructions that nothing else can see: integer
// arithmetic, jumps, its local RAM and loads from L1. It keeps a checkpoint until the tile has
// caught up. If somebody looks at the core before then, or changes what it has read, the core goes
// back to the checkpoint and repeats the cycles up to the present one at a time. So running ahead
// changes nothing but the speed.
#include "models/isa/instructions.hpp"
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
  Cycle run(uint32_t most_blocks) {
    AddressBounds& code = core_.checkpoint_.code;
    uint32_t pc = state_.pc;
    BlockCache::Block block{};
    do {
      wait_until(state_.fetch_unit.ready_at(pc, now_));
      const uint32_t line = pc & -kLineBytes;
      if (block.steps == nullptr || block.steps->pc != pc) {
        block = core_.shared_.code->blocks.decoded(core_.l1_bytes_, pc, core_.chip_);
        code.include(line, line + block.bytes);
      }
      awaited_ &= ~EarlyStep::kNewLine;
      if (!state_.fetch_unit.surely_holds(line, block.bytes)) awaited_ |= EarlyStep::kNewLine;
    } while (run_block(block.steps, pc) && --most_blocks != 0 && pc < core_.l1_bytes_.size());

    const Cycle executed = now_ - uncounted_;
    state_.pc = pc;
    core_.instructions_ += executed;
    scoreboard_.head = {now_, std::max(retired_ + executed, now_),
                        scoreboard_.head.late_registers | (awaited_ & ~EarlyStep::kNewLine)};
    return now_;
  }

 private:
  // An instruction that is not private stops the burst, and changes nothing.
  enum class Flow { onward, jumped, stop };

  // Moves `pc` on, and returns false to stop there.
  bool run_block(const EarlyStep* step, uint32_t& pc) {
    for (;; ++step) {
      if ((step->needs & awaited_) != 0) [[unlikely]]
        await_needs(*step);
      Flow flow = Flow::stop;
      switch (step->op) {
#define INSTRUCTION(name, mnemonic, format, bits)        \
  case Op::name:                                         \
    flow = execute<Op::name, Format::format>(*step, pc); \
    break;
#include "models/riscv/instructions.def"
#undef INSTRUCTION
        case EarlyStep::kNothing: ++now_; continue;
        case EarlyStep::kNextBlock:
          pc = step->pc;
          state_.fetch_unit.note_line_of(pc - 4);
          return true;
        case EarlyStep::kStop: break;
        default: __builtin_unreachable();
      }
      if (flow == Flow::jumped) return true;
      if (flow == Flow::stop) {
        pc = step->pc;
        state_.fetch_unit.note_line_of(pc);
        return false;
      }
    }
  }

  void await_needs(const EarlyStep& step) {
    if (rarely((step.needs & awaited_ & EarlyStep::kNewLine) != 0))
      wait_until(state_.fetch_unit.ready_at(step.pc, now_));
    wait_until(std::max(scoreboard_.ready_at(step.rs1), scoreboard_.ready_at(step.rs2)));
    awaited_ &= ~step.needs | EarlyStep::kNewLine;
  }

  template <Op kOp, Format kFormat>
  Flow execute(const EarlyStep& step, uint32_t& next_pc) {
    constexpr Kind kKind = kind_of(kOp, kFormat);
    const uint32_t a = state_.x[step.rs1];
    const uint32_t b = state_.x[step.rs2];
    if constexpr (kKind == Kind::arithmetic) {
      return complete(step, compute(kOp, a, kFormat == Format::registers ? b : step.immediate));
    } else if constexpr (kKind == Kind::multiply_divide) {
      const auto [latency, cycles] = core_.multiply_divide_time(kOp, a, b);
      const Cycle stage_free_at = now_ + cycles;
      complete_late(step, compute(kOp, a, b), now_ + latency);
      wait_until(stage_free_at);
      return Flow::onward;
    } else if constexpr (kKind == Kind::upper_pc) {
      return complete(step, step.pc + step.immediate);
    } else if constexpr (kKind == Kind::load) {
      return load<kOp>(step, (a + step.immediate) & -bytes_of(kOp));
    } else if constexpr (kKind == Kind::store) {
      const uint32_t address = (a + step.immediate) & -bytes_of(kOp);
      if (!reaches_local_ram(address)) return Flow::stop;
      core_.write_local(address, bytes_of(kOp), b);
      ++now_;
      return Flow::onward;
    } else if constexpr (kKind != Kind::other) {
      return jump<kKind>(step, outcome_of(kKind, kOp, step.pc, a, b, step.immediate), next_pc);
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

  // Only a jump has x0 for its result.
  Flow complete(const EarlyStep& step, uint32_t result) {
    const unsigned rd = step.rd;
    state_.x[rd] = result;
    scoreboard_.set_ready_at(rd, 0);
    ++now_;
    return Flow::onward;
  }

  Flow complete_late(const EarlyStep& step, uint32_t result, Cycle result_at) {
    const unsigned rd = step.rd;
    state_.x[rd] = result;
    scoreboard_.set_ready_at(rd, result_at);
    awaited_ |= 1U << rd;
    retired_ = std::max(retired_, result_at - (++now_ - uncounted_));
    return Flow::onward;
  }

  template <Kind kKind>
  Flow jump(const EarlyStep& step, uint32_t outcome, uint32_t& next_pc) {
    const uint32_t pc = step.pc;
    const bool taken = kKind != Kind::branch || outcome != FetchUnit::kNotTaken;
    const bool links = kKind != Kind::branch && step.rd != 0;
    if (taken && !core_.is_word_of_l1(outcome)) return Flow::stop;
    // What may start the trial of a polling loop has to wait for its own cycle.
    if (outcome <= pc && state_.spin.may_repeat(outcome, state_.x, links)) return Flow::stop;
    state_.fetch_unit.note_line_of(pc);
    const Cycle stage_free_at = core_.follow_jump(kKind, step.rd, pc, outcome, now_);
    if (links) {
      complete(step, pc + 4);
    } else {
      ++now_;
    }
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
    EarlyLoads& loads = core_.checkpoint_.loads;
    if (address - loads.first_allowed >= loads.bytes_allowed) {
      if (reaches_local_ram(address)) {
        return complete_late(step, extend_loaded(kLoad, core_.read_local(address)),
                             now_ + core_.parameters_.load_latency_local);
      }
      if (address >= core_.l1_bytes_.size() || !core_.allow_early_loads_around(address))
        return Flow::stop;
    }
    const Cycle turn = std::max(now_, scoreboard_.load_slot_at());
    if (rarely(turn >= loads.stores.no_eviction_before)) return Flow::stop;
    wait_until(turn);
    loads.read.include(address, address + 1);
    const uint8_t* l1 = core_.l1_bytes_.data();
    const DataCache::Read read =
        loads.are_cached ? core_.data_cache.read(l1, address, loads.hits_per_flush)
                         : DataCache::Read{load_as<uint32_t>(l1 + (address & ~3U)), false};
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
  uint32_t awaited_;  // What may not be there yet, as EarlyStep::needs has it.
};

// Returns false if this must not be loaded early: observers, for one, hear of each load.
[[gnu::noinline]] bool Core::allow_early_loads_around(uint32_t address) {
  EarlyLoads& loads = checkpoint_.loads;
  if (loads.read.empty()) {
    const CsrFile& csrs = state_->csrs;
    if (!is_plain() || parameters_.load_latency_l1 > parameters_.retire_queue_depth ||
        csrs.is_strongly_ordered() || (csrs.loads_wait_for_stores() && !stores.empty()))
      return false;
    loads.stores = stores.foresee();
    loads.are_cached = data_cache.exists() && csrs.caches_data();
    loads.hits_per_flush = hits_per_flush();
    if (loads.are_cached) loads.data_cache = data_cache;
  }
  const AddressBounds stored = loads.stores.lines;
  if (stored.overlaps(address, 1)) return false;
  const uint32_t l1_end = l1_bytes_.size();
  loads.first_allowed = address < stored.first ? 0 : stored.end;
  loads.bytes_allowed =
      (address < stored.first ? std::min(stored.first, l1_end) : l1_end) - loads.first_allowed;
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
  const uint8_t* code = &l1_bytes_[state.pc];
#pragma GCC unroll 3
  for (uint32_t ahead = 0; ahead < kFewestInstructions; ++ahead, code += 4) {
    const auto word = load_as<uint32_t>(code);
    if (isa::is_inline_word(word)) return false;
    const Decoded& next = cache.decoded(word, chip_);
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
  const Cycle next = Burst(*this).run(blocks_ahead_);
  const AddressBounds code = checkpoint_.code;
  const AddressBounds data = checkpoint_.loads.read.rounded_to(kLineBytes);
  if (const Claims& claims = l1->claims();
      claims.any() && (claims.are_late(code) || claims.are_late(data))) [[unlikely]] {
    // It may have read bytes that a packet should have replaced by now.
    restore_checkpoint();
    blocks_ahead_ = kFewestBlocksAhead;
    return state_->scoreboard.stage_free_at();
  }
  l1->early_reads().add(id_, *this, code, data);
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
  state.spin.save(checkpoint_.suspicion);
  state.scoreboard.note_delays(checkpoint_.delays);
  checkpoint_.code = checkpoint_.loads.read = {};
  checkpoint_.loads.bytes_allowed = 0;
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
  if (checkpoint_.loads.used_data_cache()) data_cache = checkpoint_.loads.data_cache;
}

// The tile has caught up. Each time that it does, the core may go twice as far.
void Core::confirm_running_ahead() {
  is_ahead_ = false;
  l1->early_reads().remove(id_);
  blocks_ahead_ = std::min(2 * blocks_ahead_, kMostBlocksAhead);
}

void Core::take_back() {
  if (!std::exchange(is_ahead_, false)) return;
  l1->early_reads().remove(id_);
  blocks_ahead_ = kFewestBlocksAhead;
  restore_checkpoint();
  DecodeCache& cache = CodeCaches::of_this_thread(chip_).words;
  for (due_ = state_->scoreboard.stage_free_at(); due_ < next_turn();) due_ = issue(due_, cache);
  const EarlyLoads& loads = checkpoint_.loads;
  if (loads.used_data_cache() && loads.stores.no_eviction_before != kNever && stores.empty())
    data_cache.evict(loads.stores.lines.first);  // As the store did, after those loads.
  wake();
}

}  // namespace tensim::riscv
