// Tells observers what a core does with each cycle. Nothing here affects the core.
#include "models/riscv/core.hpp"

namespace tensim::riscv {
namespace {

bool is_scalar_load(const Decoded& instruction) {
  return instruction.op == Op::float_load ||
         (instruction.format == Format::load && instruction.op != Op::jalr);
}

// What it is called to wait for this instruction, whether for its result or for its stage.
StallReason stall_behind(const Decoded& instruction) {
  const Op op = instruction.op;
  if (op == Op::jalr) return StallReason::branch;
  if (op >= Op::mul && op <= Op::mulhu) return StallReason::multiply;
  if (op >= Op::div && op <= Op::remu) return StallReason::divide;
  if (op == Op::float_arithmetic || op == Op::vector_arithmetic) return StallReason::float_result;
  if (op == Op::float_load || op == Op::vector_memory) return StallReason::load_use;
  switch (instruction.format) {
    case Format::branch:
    case Format::jump: return StallReason::branch;
    case Format::load:
    case Format::atomic: return StallReason::load_use;
    default: return StallReason::serialising;
  }
}

}  // namespace

Cycle Core::issue_and_announce(Cycle now, DecodeCache& cache) {
  State& state = *state_;
  if (state.spin.proven() || now < state.scoreboard.stage_free_at()) return issue(now, cache);

  BusAccess access{id_, state.pc, 0, 0, calls.current()};
  const uint64_t executed = instructions_;
  // A load may overwrite its own base register.
  const IntegerRegisters before = state.x;
  const Cycle next = issue(now, cache);
  if (!state_) return next;
  if (state.has_fetched || instructions_ != executed)
    access.address = before[state.fetched.rs1 % 32] + state.fetched.immediate;
  if (instructions_ == executed) {
    announce_stall(access, now, next);
  } else {
    announce_execution(access, before[state.fetched.rs2 % 32], now);
  }
  return next;
}

void Core::announce_execution(const BusAccess& access, uint32_t operand, Cycle now) {
  State& state = *state_;
  const Decoded& instruction = state.fetched;
  const StallReason behind = state.result_stalls[instruction.rd] = stall_behind(instruction);
  const bool holds_stage = state.scoreboard.stage_free_at() > now + 1;
  observer_->on(
      event::CoreExecute{access, instruction, operand, holds_stage ? behind : StallReason::none});
  if (!state.spin.proven()) return;
  const SpinDetector::Loop& loop = state.spin.loop();
  const BusAccess poll{id_, loop.polled_address ? loop.polling_pc : loop.head,
                       loop.polled_address.value_or(0), 4,
                       loop.polled_address ? loop.polling_caller : calls.current()};
  observer_->on(event::CoreParked{poll, loop.polled_address.has_value()});
}

void Core::announce_stall(const BusAccess& access, Cycle now, Cycle next) {
  const State& state = *state_;
  const StallReason reason = !state.has_fetched
                                 ? StallReason::instruction_cache
                                 : why_not_executed(state.fetched, access, now, next);
  if (reason != StallReason::none) return observer_->on(event::CoreStall{access, reason});
  observer_->on(event::CoreStall{state.waiting_load->access, state.waiting_load->reason});
}

// None if it is the waiting load.
StallReason Core::why_not_executed(const Decoded& instruction, const BusAccess& access, Cycle now,
                                   Cycle next) const {
  const State& state = *state_;
  if (state.paused) return StallReason::finished;
  if (now < state.scoreboard.stage_free_at()) return StallReason::jitter;
  if (const Cycle ready = state.scoreboard.issue_cycle(instruction); now < ready) {
    if (ready == kNever && state.waiting_load) return StallReason::none;
    for (const unsigned source : {instruction.rs1, instruction.rs2, instruction.rs3}) {
      if (state.scoreboard.ready_at(source) == ready) return state.result_stalls[source];
    }
    return StallReason::retire_queue;
  }
  if (is_local(access.address) && now < state.local_ram_ready_at)
    return StallReason::local_ram_clear;
  if (is_scalar_load(instruction) && next == state.scoreboard.load_slot_at())
    return StallReason::load_slots;
  return state.waiting_load ? StallReason::none : StallReason::store_queue;
}

}  // namespace tensim::riscv
