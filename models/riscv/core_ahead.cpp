// A core runs ahead of its tile's time through the instructions that nothing else can see: integer
// arithmetic, jumps, its local RAM and loads from L1. It keeps a checkpoint until the tile has
// caught up. If somebody looks at the core before then, or changes what it has read, the core goes
// back to the checkpoint and repeats the cycles up to the present one at a time. So running ahead
// changes nothing but the speed.
#include "models/riscv/core.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {

// The same instructions as in core.cpp and core_memory.cpp, with what each of them changes held in
// the host's registers.
class Core::Burst {
 public:
  explicit Burst(Core& core)
      : core_(core), state_(*core.state_), head_(state_.scoreboard.head), pc_(state_.pc) {}

  // Returns the cycle in which the first instruction that is not private can issue.
  Cycle run(DecodeCache& cache, uint32_t most_lines) {
    const uint8_t* l1 = core_.l1_bytes_.data();
    uint32_t straight_from = pc_;
    Cycle now = 0;
    for (bool goes_on = true; goes_on;) {
      now = head_.stage_free_at;
      if (most_lines-- == 0 || !core_.is_word_of_l1(pc_)) break;
      now = std::max(now, state_.fetch_unit.ready_at(pc_, now));
      do {
        const Decoded& instruction = cache.decoded(pc_, load_as<uint32_t>(l1 + pc_), core_.chip_);
        now = std::max(now, state_.scoreboard.operands_ready_at(instruction));
        if (instruction.kind == Kind::arithmetic) {
          calculate(instruction, now);
        } else if (instruction.kind >= Kind::branch && instruction.kind <= Kind::jump_register) {
          const uint32_t next = pc_ + 4;
          goes_on = jump(instruction, now);
          if (goes_on) code.include(std::exchange(straight_from, pc_), next);
          break;
        } else if (!execute_other(instruction, now)) {
          goes_on = false;
          break;
        }
        now = head_.stage_free_at;
      } while (pc_ % kLineBytes != 0);
    }
    code.include(straight_from, pc_ + 4);
    state_.pc = pc_;
    state_.scoreboard.head = head_;
    core_.instructions_ += executed_;
    return now;
  }

  AddressBounds code;
  AddressBounds data;

 private:
  void complete(const Decoded& instruction, uint32_t result, Cycle result_at, Cycle stage_free_at) {
    state_.x[instruction.rd] = result;
    state_.x[0] = 0;
    state_.scoreboard.issue_briefly(head_, instruction.rd, result_at, stage_free_at);
    pc_ += 4;
    ++executed_;
  }

  void calculate(const Decoded& instruction, Cycle now) {
    const uint32_t a = state_.x[instruction.rs1];
    const uint32_t b = state_.x[instruction.rs2] + instruction.immediate;
    complete(instruction, compute(instruction.op, a, b), now + 1, now + 1);
  }

  // These return false, and change nothing, if the instruction is not private.
  bool jump(const Decoded& instruction, Cycle now) {
    const uint32_t pc = pc_;
    const uint32_t outcome = core_.outcome_of(instruction, pc);
    if (instruction.kind == Kind::jump_register && !core_.is_word_of_l1(outcome)) return false;
    // What may start the trial of a polling loop has to wait for its own cycle.
    if (outcome <= pc && state_.spin.may_repeat(outcome, state_.x, instruction.rd != 0))
      return false;
    complete(instruction, pc + 4, now + 1, core_.follow_jump(instruction, pc, outcome, now));
    if (outcome != FetchUnit::kNotTaken) pc_ = outcome;
    if (outcome <= pc) state_.spin.note_jump(outcome, state_.x, false);
    return true;
  }

  bool execute_other(const Decoded& instruction, Cycle now) {
    if (instruction.kind == Kind::load || instruction.kind == Kind::store) {
      const uint32_t address = core_.address_of(instruction);
      return core_.is_local(address) ? access_local_ram(instruction, address, now)
                                     : load_from_l1(instruction, address, now);
    }
    if (instruction.kind == Kind::upper_pc) {
      complete(instruction, pc_ + instruction.immediate, now + 1, now + 1);
    } else if (instruction.kind == Kind::multiply_divide) {
      const uint32_t a = state_.x[instruction.rs1];
      const uint32_t b = state_.x[instruction.rs2];
      const auto [latency, cycles] = core_.multiply_divide_time(instruction.op, a, b);
      complete(instruction, compute(instruction.op, a, b), now + latency, now + cycles);
    }
    return instruction.kind != Kind::other;
  }

  bool access_local_ram(const Decoded& instruction, uint32_t address, Cycle now) {
    if (now < state_.local_ram_ready_at) return false;
    if (instruction.kind == Kind::load) {
      complete(instruction, core_.read_local(instruction, address),
               now + core_.parameters_.load_latency_local, now + 1);
    } else {
      core_.write_local(instruction, address, state_.x[instruction.rs2]);
      complete(instruction, 0, now + 1, now + 1);
    }
    return true;
  }

  bool load_from_l1(const Decoded& instruction, uint32_t address, Cycle now) {
    if (instruction.kind != Kind::load || address >= core_.l1_bytes_.size()) return false;
    if (data.empty()) {
      if (!core_.can_load_l1_early()) return false;
      core_.checkpoint_.data_cache = core_.data_cache;
    }
    data.include(address & -kLineBytes, (address & -kLineBytes) + kLineBytes);
    now = std::max(now, state_.scoreboard.load_slot_at());
    const DataCache::Read read = core_.read_l1(address);
    complete(instruction, extend_loaded(instruction, read.word >> address % 4 * 8),
             core_.book_l1_load(read.hit, now), now + 1);
    return true;
  }

  Core& core_;
  State& state_;
  Scoreboard::Head head_;
  uint32_t pc_;
  uint32_t executed_ = 0;
};

// A store still in the queue may stall a load, or evict its line; and observers hear of loads.
bool Core::can_load_l1_early() const {
  return stores.empty() && observer_ == nullptr && !jitter_.on() &&
         parameters_.load_latency_l1 <= parameters_.retire_queue_depth;
}

// Only a guess at whether a checkpoint would pay, since the burst decides for itself.
bool Core::looks_private(const Decoded& instruction) const {
  if (instruction.kind < Kind::load) return instruction.kind != Kind::other;
  const uint32_t address = state_->x[instruction.rs1] + instruction.immediate;
  return is_local(address) ||
         (instruction.kind == Kind::load && address < l1_bytes_.size() && can_load_l1_early());
}

// `start` is the cycle in which the execute stage is free. Returns the one in which to go on.
Cycle Core::try_running_ahead(Cycle start, DecodeCache& cache) {
  const State& state = *state_;
  if (!is_word_of_l1(state.pc) || !looks_private(decoded_in_l1(cache)) || state.spin.on_trial() ||
      state.spin.proven() || state.scoreboard.is_crowded() || !has_brief_instructions_) {
    return start;
  }
  return run_ahead(cache);
}

[[gnu::flatten, gnu::noinline]] Cycle Core::run_ahead(DecodeCache& cache) {
  save_checkpoint();
  Burst burst(*this);
  const Cycle next = burst.run(cache, lines_ahead_);
  checkpoint_.has_data_cache = !burst.data.empty();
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
  DecodeCache& cache = DecodeCache::shared_by(chip_, id_);
  for (due_ = state_->scoreboard.stage_free_at(); due_ < next_turn();) due_ = issue(due_, cache);
  wake();
}

}  // namespace tensim::riscv
