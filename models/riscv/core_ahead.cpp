// A core runs ahead of its tile's time through the instructions that nothing else can see: integer
// arithmetic, jumps, its local RAM and loads from L1. It keeps a checkpoint until the tile has
// caught up. If somebody looks at the core before then, or changes what it has read, the core goes
// back to the checkpoint and repeats the cycles up to the present one at a time. So running ahead
// changes nothing but the speed.
#include "models/riscv/core.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {

// A store still in the queue may stall a load, or evict its line; and observers hear of loads.
bool Core::can_load_l1_early() const {
  return stores.empty() && observer_ == nullptr && !jitter_.on();
}

inline bool Core::is_private(const Decoded& instruction, bool loads_l1) const {
  const State& state = *state_;
  if (instruction.kind <= Kind::jump) return instruction.kind != Kind::other;
  const uint32_t address = state.x[instruction.rs1] + instruction.immediate;
  if (instruction.kind == Kind::jump_register) return is_word_of_l1(address & ~1U);
  if (is_local(address)) return state.local_ram_ready_at <= state.scoreboard.stage_free_at();
  return instruction.kind == Kind::load && loads_l1 && address < l1_bytes_.size();
}

// `start` is the cycle in which the execute stage is free. Returns the one in which to go on.
Cycle Core::try_running_ahead(Cycle start, DecodeCache& cache) {
  const State& state = *state_;
  if (state.waiting_load || state.spin.on_trial() || state.spin.proven() ||
      !is_word_of_l1(state.pc) || !is_private(decoded_in_l1(cache), can_load_l1_early())) {
    return start;
  }
  return run_ahead(start, cache);
}

[[gnu::flatten]] Cycle Core::run_ahead(Cycle start, DecodeCache& cache) {
  State& state = *state_;
  save_checkpoint();
  const bool loads_l1 = can_load_l1_early();
  AddressBounds code;
  AddressBounds data;
  uint32_t straight_from = state.pc;
  Cycle now = start;
  for (uint32_t left = ahead_allowance_; left != 0 && is_word_of_l1(state.pc); --left) {
    const Decoded& instruction = decoded_in_l1(cache);
    now = std::max(state.fetch_unit.ready_at(state.pc, now),
                   state.scoreboard.issue_cycle(instruction));
    if (instruction.kind == Kind::arithmetic) {
      now = execute_arithmetic(instruction, now);
      continue;
    }
    if (!is_private(instruction, loads_l1)) break;
    if (instruction.kind == Kind::upper_pc) {
      now = execute_auipc(instruction, now);
    } else if (instruction.kind == Kind::store) {
      now = store_local(instruction, address_of(instruction), state.x[instruction.rs2], now);
    } else if (instruction.kind != Kind::load) {
      const uint32_t outcome = outcome_of(instruction);
      const uint32_t pc = state.pc;
      // What may start the trial of a polling loop has to wait for its own cycle.
      if (outcome <= pc && state.spin.may_repeat(outcome, state.x, instruction.rd != 0)) break;
      now = jump(instruction, outcome, now);
      if (outcome <= pc) state.spin.note_jump(outcome, state.x, false);
      code.include(straight_from, pc + 4);
      straight_from = state.pc;
    } else if (const uint32_t address = address_of(instruction); is_local(address)) {
      now = load_local(instruction, address, now);
    } else {
      if (data.empty()) checkpoint_.data_cache = data_cache;
      data.include(address & -kLineBytes, (address & -kLineBytes) + kLineBytes);
      now = std::max(now, state.scoreboard.load_slot_at());
      now = complete_l1_load(instruction, address, read_l1(address), now);
    }
  }
  code.include(straight_from, state.pc + 4);
  early_reads_->add(id_, *this, code, data);
  checkpoint_.has_data_cache = !data.empty();
  is_ahead_ = true;
  return now;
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
  ahead_allowance_ = std::min(2 * ahead_allowance_, kMostInstructionsAhead);
}

void Core::take_back() {
  if (!std::exchange(is_ahead_, false)) return;
  early_reads_->remove(id_);
  ahead_allowance_ = kFewestInstructionsAhead;
  restore_checkpoint();
  DecodeCache& cache = DecodeCache::shared_by(chip_, id_);
  for (due_ = state_->scoreboard.stage_free_at(); due_ < next_turn();) due_ = issue(due_, cache);
  wake();
}

}  // namespace tensim::riscv
