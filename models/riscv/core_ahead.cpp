// A core runs ahead of its tile's time through the instructions that nothing else can see: integer
// arithmetic, jumps, its local RAM and loads from L1. It keeps a checkpoint until the tile has
// caught up. If somebody looks at the core before then, or changes what it has read, the core goes
// back to the checkpoint and repeats the cycles up to the present one at a time. So running ahead
// changes nothing but the speed.
#include "models/riscv/core.hpp"
#include "models/riscv/instruction_kind.hpp"
#include "models/riscv/integer_ops.hpp"
#include "models/riscv/line_cache.hpp"

namespace tensim::riscv {
namespace {

[[gnu::noinline]] void copy_data_cache(const DataCache& from, DataCache& to) {
  if (from.exists()) to = from;
}

}  // namespace

// The same instructions as in core.cpp and core_memory.cpp, with what each of them changes held in
// the host's registers.
class Core::Burst {
 public:
  explicit Burst(Core& core)
      : core_(core),
        state_(*core.state_),
        head_(state_.scoreboard.head),
        pc_(state_.pc),
        straight_from_(pc_),
        now_(head_.stage_free_at) {}

  // Returns the cycle in which the first instruction that is not private can issue.
  Cycle run(uint32_t most_lines) {
    LineCache& cache = LineCache::shared_by(core_.chip_);
    Flow flow = Flow::onward;
    for (; flow != Flow::stop && most_lines != 0 && core_.is_word_of_l1(pc_); --most_lines) {
      now_ = std::max(now_, state_.fetch_unit.ready_at(pc_, now_));
      const Decoded* instruction =
          &cache.decoded(&core_.l1_bytes_[pc_ & -kLineBytes], core_.chip_)[pc_ % kLineBytes / 4];
      do {
        now_ = std::max(now_, state_.scoreboard.operands_ready_at(*instruction));
        flow = execute(*instruction++);
      } while (flow == Flow::onward && pc_ % kLineBytes != 0);
    }
    end_straight_run(pc_);
    code.include(pc_, pc_ + 4);
    state_.pc = pc_;
    state_.scoreboard.head = head_;
    return now_;
  }

  AddressBounds code;
  AddressBounds data;

 private:
  // An instruction that is not private stops the burst, and changes nothing.
  enum class Flow { onward, jumped, stop };

  Flow execute(const Decoded& instruction) {
    switch (instruction.op) {
#define INSTRUCTION(name, mnemonic, format, bits) \
  case Op::name:                                  \
    return execute_as<Op::name, kind_of(Op::name, Format::format)>(instruction);
#include "models/riscv/instructions.def"
#undef INSTRUCTION
      default: return Flow::stop;
    }
  }

  template <Op kOp, Kind kKind>
  Flow execute_as(const Decoded& instruction) {
    const uint32_t a = state_.x[instruction.rs1];
    const uint32_t b = state_.x[instruction.rs2];
    if constexpr (kKind == Kind::arithmetic) {
      return complete(instruction, compute(kOp, a, b + instruction.immediate), now_ + 1, now_ + 1);
    } else if constexpr (kKind == Kind::multiply_divide) {
      const auto [latency, cycles] = core_.multiply_divide_time(kOp, a, b);
      return complete(instruction, compute(kOp, a, b), now_ + latency, now_ + cycles);
    } else if constexpr (kKind == Kind::upper_pc) {
      return complete(instruction, pc_ + instruction.immediate, now_ + 1, now_ + 1);
    } else if constexpr (kKind == Kind::branch) {
      return jump(instruction,
                  branch_taken(kOp, a, b) ? pc_ + instruction.immediate : FetchUnit::kNotTaken);
    } else if constexpr (kKind == Kind::jump || kKind == Kind::jump_register) {
      const uint32_t target = core_.outcome_of(instruction, pc_);
      return core_.is_word_of_l1(target) ? jump(instruction, target) : Flow::stop;
    } else if constexpr (kKind == Kind::load) {
      return load<kOp>(instruction, a + instruction.immediate);
    } else if constexpr (kKind == Kind::store) {
      const uint32_t address = core_.address_of(instruction);
      if (!reaches_local_ram(address)) return Flow::stop;
      core_.write_local(instruction, address, b);
      return complete(instruction, 0, now_ + 1, now_ + 1);
    } else {
      return Flow::stop;
    }
  }

  Flow complete(const Decoded& instruction, uint32_t result, Cycle result_at, Cycle stage_free_at) {
    const unsigned rd = instruction.rd;
    state_.x[rd] = result;
    state_.x[0] = 0;
    state_.scoreboard.issue_briefly(head_, rd, result_at, stage_free_at);
    pc_ += 4;
    now_ = stage_free_at;
    return Flow::onward;
  }

  void end_straight_run(uint32_t end) {
    code.include(straight_from_, end);
    core_.instructions_ += (end - straight_from_) / 4;
  }

  Flow jump(const Decoded& instruction, uint32_t outcome) {
    const uint32_t pc = pc_;
    // What may start the trial of a polling loop has to wait for its own cycle.
    if (outcome <= pc && state_.spin.may_repeat(outcome, state_.x, instruction.rd != 0))
      return Flow::stop;
    complete(instruction, pc + 4, now_ + 1, core_.follow_jump(instruction, pc, outcome, now_));
    if (outcome == FetchUnit::kNotTaken) return Flow::jumped;
    if (outcome <= pc) state_.spin.note_jump(outcome, state_.x, false);
    end_straight_run(pc + 4);
    straight_from_ = pc_ = outcome;
    return Flow::jumped;
  }

  bool reaches_local_ram(uint32_t address) const {
    return core_.is_local(address) && now_ >= state_.local_ram_ready_at;
  }

  template <Op kOp>
  Flow load(const Decoded& instruction, uint32_t unaligned) {
    constexpr uint32_t kBytes = kOp == Op::lw ? 4 : kOp == Op::lh || kOp == Op::lhu ? 2 : 1;
    constexpr Decoded kLoad{.op = kOp};
    const uint32_t address = unaligned & -kBytes;
    if (address >= core_.l1_bytes_.size()) {
      if (!reaches_local_ram(address)) return Flow::stop;
      return complete(instruction, core_.read_local(kLoad, address),
                      now_ + core_.parameters_.load_latency_local, now_ + 1);
    }
    if (data.empty()) [[unlikely]] {
      if (!core_.can_load_l1_early()) return Flow::stop;
      copy_data_cache(core_.data_cache, core_.checkpoint_.data_cache);
    }
    data.include(address & -kLineBytes, (address & -kLineBytes) + kLineBytes);
    now_ = std::max(now_, state_.scoreboard.load_slot_at());
    const DataCache::Read read = core_.read_l1(address);
    return complete(instruction, extend_loaded(kLoad, read.word >> address % 4 * 8),
                    core_.book_l1_load(read.hit, now_), now_ + 1);
  }

  Core& core_;
  State& state_;
  Scoreboard::Head head_;
  uint32_t pc_;
  uint32_t straight_from_;  // The instructions from here to the PC are not yet counted.
  Cycle now_;
};

// A store still in the queue may stall a load, or evict its line; and observers hear of loads.
bool Core::can_load_l1_early() const {
  return stores.empty() && observer_ == nullptr && !jitter_.on() &&
         parameters_.load_latency_l1 <= parameters_.retire_queue_depth;
}

// Only a guess at whether a checkpoint would pay, since the burst decides for itself.
bool Core::looks_private(const Decoded& instruction) const {
  if (instruction.kind < Kind::branch) return instruction.kind != Kind::other;
  // Most likely this closes a polling loop.
  if (instruction.kind < Kind::load)
    return state_->spin.suspicion.stage == SpinDetector::Stage::unaware;
  const uint32_t address = state_->x[instruction.rs1] + instruction.immediate;
  return is_local(address) ||
         (instruction.kind == Kind::load && address < l1_bytes_.size() && can_load_l1_early());
}

// `start` is the cycle in which the execute stage is free. Returns the one in which to go on.
Cycle Core::try_running_ahead(Cycle start, DecodeCache& cache) {
  const State& state = *state_;
  if (!is_word_of_l1(state.pc) || !looks_private(decoded_in_l1(cache)) ||
      state.scoreboard.is_crowded() || !has_brief_instructions_) {
    return start;
  }
  return run_ahead();
}

[[gnu::flatten, gnu::noinline]] Cycle Core::run_ahead() {
  save_checkpoint();
  Burst burst(*this);
  const Cycle next = burst.run(lines_ahead_);
  checkpoint_.has_data_cache = !burst.data.empty() && data_cache.exists();
  if (claims_->are_late(burst.code) || claims_->are_late(burst.data)) [[unlikely]] {
    // It may have read bytes that a packet should have replaced by now.
    restore_checkpoint();
    lines_ahead_ = kFewestLinesAhead;
    return state_->scoreboard.stage_free_at();
  }
  early_reads_->add(id_, *this, burst.code, burst.data);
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

void Core::restore_checkpoint() {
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
  early_reads_->remove(id_);
  lines_ahead_ = std::min(2 * lines_ahead_, kMostLinesAhead);
}

void Core::take_back() {
  if (!std::exchange(is_ahead_, false)) return;
  early_reads_->remove(id_);
  lines_ahead_ = kFewestLinesAhead;
  restore_checkpoint();
  DecodeCache& cache = DecodeCache::shared_by(chip_);
  for (due_ = state_->scoreboard.stage_free_at(); due_ < next_turn();) due_ = issue(due_, cache);
  wake();
}

}  // namespace tensim::riscv
