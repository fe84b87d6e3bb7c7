// A core in a steady loop. Its registers count turns and so never repeat. Instead it goes through
// the instructions of the taped turn without timing them, and checks that every branch, address and
// stored value comes out the same.
#include "models/riscv/core.hpp"
#include "models/riscv/integer_ops.hpp"
#include "models/steady/tape.hpp"

namespace tensim::riscv {

using Action = TraceStep::Action;

[[gnu::noinline]] Cycle Core::issue_and_trace(Cycle now, DecodeCache& cache) {
  // Fusion and parking look at the words that follow.
  constexpr uint32_t kBytesSeen = 16;
  State& state = *state_;
  const uint64_t executed = instructions_;
  const Before before{state.pc,
                      state.x,
                      state.spin.suspicion,
                      state.fetch_unit.journal.size(),
                      data_cache.hits(),
                      state.waiting_load.has_value()};
  const Cycle next = issue(now, cache);
  const bool completes = instructions_ != executed;
  if (!completes && !state.has_fetched) return next;

  if (!is_word_of_l1(before.pc)) tape_->spoil();
  tape_->rely_on(before.pc, kBytesSeen);
  const Decoded& instruction = state.fetched;
  if (instruction.kind == Kind::other) {
    if (instruction.op != Op::tensix && instruction.format != Format::fence) tape_->spoil();
    if (instruction.op == Op::fence && completes && traits_.fence_orders)
      trace_.push_back({Action::clear_hits});
  } else if (completes) {
    trace_execution(instruction, before);
  } else if (instruction.kind >= Kind::load && state.scoreboard.issue_cycle(instruction) <= now) {
    // Its address decides what it waits for, and the turn may end first.
    trace_.push_back({Action::expect_sum, instruction, before.sum_for(instruction)});
  }
  return next;
}

void Core::trace_execution(const Decoded& instruction, const Before& before) {
  switch (instruction.kind) {
    case Kind::multiply_divide:
      if (instruction.op >= Op::div) {
        trace_.push_back(
            {Action::expect_divide_cycles, instruction,
             divide_cycles(instruction.op, before.x[instruction.rs1], before.x[instruction.rs2])});
      }
      [[fallthrough]];
    case Kind::arithmetic: return trace_.push_back({Action::compute, instruction});
    case Kind::upper_pc: return trace_result(instruction.rd);
    case Kind::load:
    case Kind::store: return trace_access(instruction, before);
    default: return trace_jump(instruction, before);
  }
}

void Core::trace_result(uint8_t rd) { trace_.push_back({Action::set, {.rd = rd}, state_->x[rd]}); }

void Core::trace_branch(const Decoded& branch) {
  const bool taken = branch_taken(branch.op, state_->x[branch.rs1], state_->x[branch.rs2]);
  trace_.push_back({Action::expect_taken, branch, taken});
}

// What a load gives follows from the control state and the lines that the tape relies on.
void Core::trace_access(const Decoded& instruction, const Before& before) {
  State& state = *state_;
  const bool loads = instruction.kind == Kind::load;
  const uint32_t address = before.sum_for(instruction) & -instruction.access_bytes();
  if (is_local(address)) {
    return trace_.push_back({loads ? Action::load_local : Action::store_local, instruction,
                             state.fetch_unit.journal.size() != before.changes});
  }
  trace_.push_back({Action::expect_sum, instruction, before.sum_for(instruction)});
  if (address >= l1_bytes_.size() && !bus->can_tape({id_, before.pc, address, 4})) tape_->spoil();
  if (!loads)
    return trace_.push_back(
        {Action::expect_sum, {.rs1 = instruction.rs2}, state.x[instruction.rs2]});

  if (address < l1_bytes_.size()) tape_->rely_on(address, 1);
  if (data_cache.hits() != before.cache_hits)
    trace_.push_back({Action::count_hit, {}, data_cache.hits() == 0});
  if (state.waiting_load.has_value() == before.had_waiting_load) trace_result(instruction.rd);
  // It has parked, knowing where the next instruction will go.
  if (state.spin.proven() && before.suspicion.stage != SpinDetector::Stage::proven)
    trace_branch(decoded_in_l1(state.pc, shared_.code->words));
}

// The search for polling loops goes on, since the cycle in which a hang is found depends on it.
void Core::trace_jump(const Decoded& instruction, const Before& before) {
  using Stage = SpinDetector::Stage;
  const State& state = *state_;
  if (instruction.kind == Kind::branch) {
    trace_branch(instruction);
  } else {
    if (instruction.kind == Kind::jump_register)
      trace_.push_back({Action::expect_sum, instruction, before.sum_for(instruction)});
    trace_result(instruction.rd);
  }
  const SpinDetector::Suspicion& earlier = before.suspicion;
  if (state.pc > before.pc || earlier.stage == Stage::proven) return;
  const bool compares = earlier.stage != Stage::unaware && earlier.head == state.pc;
  const bool repeats = compares && state.x == earlier.registers;
  if (compares) trace_.push_back({Action::expect_same_registers, {}, repeats});
  const SpinDetector::Suspicion& later = state.spin.suspicion;
  if (!repeats && later.other_jumps == 0 && state.x == later.registers)
    trace_.push_back({Action::note_registers});
}

[[gnu::flatten]] bool Core::retrace() {
  if (trace_.empty()) return true;
  State& state = *state_;
  state.fetch_unit.journal.clear();
  checkpoint_.x = state.x;
  state.spin.save(checkpoint_.suspicion);
  hits_before_retrace_ = data_cache.hits();
  return std::ranges::all_of(trace_, [this](const TraceStep& step) { return retrace(step); });
}

bool Core::retrace(const TraceStep& step) {
  State& state = *state_;
  const Decoded& instruction = step.instruction;
  const uint32_t a = state.x[instruction.rs1];
  const uint32_t b = state.x[instruction.rs2];
  const auto set = [&](uint32_t value) {
    state.x[instruction.rd] = value;
    state.x[0] = 0;
    return true;
  };
  switch (step.action) {
    case Action::compute: return set(compute(instruction.op, a, b + instruction.immediate));
    case Action::set: return set(step.value);
    case Action::load_local:
      return is_local(address_of(instruction)) &&
             set(extend_loaded(instruction, read_local(address_of(instruction))));
    case Action::store_local:
      return is_local(address_of(instruction)) &&
             change_local(address_of(instruction), instruction.access_bytes(), b) ==
                 (step.value != 0);
    case Action::note_registers: state.spin.suspicion.registers = state.x; return true;
    case Action::count_hit: return data_cache.count_hit(hits_per_flush()) == (step.value != 0);
    case Action::clear_hits: data_cache.hits() = 0; return true;
    case Action::expect_sum: return a + instruction.immediate == step.value;
    case Action::expect_taken: return branch_taken(instruction.op, a, b) == (step.value != 0);
    case Action::expect_divide_cycles: return divide_cycles(instruction.op, a, b) == step.value;
    case Action::expect_same_registers: break;
  }
  return (state.x == state.spin.suspicion.registers) == (step.value != 0);
}

void Core::undo_retrace() {
  if (trace_.empty()) return;
  state_->fetch_unit.journal.undo();
  state_->x = checkpoint_.x;
  state_->spin.suspicion = checkpoint_.suspicion;
  data_cache.hits() = hits_before_retrace_;
}

}  // namespace tensim::riscv
