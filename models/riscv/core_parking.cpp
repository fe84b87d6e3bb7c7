// A core that SpinDetector has proven to poll is not stepped. This is how it comes back.
#include "models/riscv/core.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::riscv {

bool Core::is_taken_after_load(const Decoded& branch, unsigned rd, uint32_t value) const {
  const auto operand = [&](unsigned number) { return number == rd ? value : state_->x[number]; };
  return branch_taken(branch.op, operand(branch.rs1), operand(branch.rs2));
}

// A load and a branch back to it need no trial. If nothing delays the load but the branch, and
// nothing the branch but the load, this turn is like every later one.
[[gnu::noinline]] void Core::park_if_polling(const Decoded& load, const BusAccess& access,
                                             const BusReply& reply, uint32_t value, Cycle now) {
  State& state = *state_;
  const uint32_t branch_pc = access.pc + 4;
  if (state.spin.proven() || !predicts_branches() ||
      !state.fetch_unit.foresees(branch_pc, access.pc) || !stores.empty() || jitter_.on() ||
      load.kind != Kind::load || load.rd == 0 || load.rd == load.rs1 ||
      reply.latency > parameters_.retire_queue_depth || state.scoreboard.is_crowded())
    return;
  // Bytes that a packet is late with must land now, and not between the decoding and the watches.
  constexpr uint32_t kBlock = L1Memory::kWatchedBlockBytes;
  l1->claims().before_read(access.pc & -kBlock, size_t{2} * kBlock);
  const Decoded& branch = decoded_in_l1(branch_pc, shared_.code->words);
  if (branch.kind != Kind::branch || !branches_back_to(access.pc) ||
      (branch.rs1 != load.rd && branch.rs2 != load.rd) ||
      !branch_taken(branch.op, state.x[branch.rs1], state.x[branch.rs2]))
    return;
  reply.stable_until->add(*this);
  l1->watch(access.pc, *this);
  l1->watch(branch_pc, *this);
  state.spin.prove_pair(access.pc, reply.latency + 1, {load, branch, now, 0, value});
  state.spin.note_load(access.pc, access.caller, access.address, value);
  set_spinning(true);
}

// Something that a loop reads, or once read, is about to change.
void Core::before_change() {
  if (!state_) return;
  if (state_->spin.proven()) {
    catch_up_with_loop();
    if (is_timing(observer_)) observer_->on(event::CoreUnparked{id_});
    set_spinning(false);
    wake();
  }
  if (state_->spin.on_trial() || state_->spin.proven()) state_->spin.forget();
}

// Observers hear of each new value, and jitter would have delayed the next loads.
bool Core::sleeps_through(uint32_t address, uint32_t value) {
  if (!state_ || !state_->spin.proven() || !is_plain()) return false;
  SpinDetector& spin = state_->spin;
  const SpinDetector::Pair& pair = spin.pair();
  if (!spin.loop().is_pair || spin.loop().polled_address != address || pair.load.op != Op::lw)
    return false;
  if (!is_taken_after_load(pair.branch, pair.load.rd, value)) {
    may_go_on_ahead_ = true;
    return false;
  }
  spin.note_new_value(value, current_cycle());
  return true;
}

void Core::before_change_to_self() {
  take_back();
  before_change();
}

void Core::settle() {
  take_back();
  if (state_ && state_->spin.proven()) catch_up_with_loop();
}

// Whole turns of the loop change nothing but the time. What is left of one is simulated.
void Core::catch_up_with_loop() {
  const Cycle now = current_cycle();
  if (due_ >= now) return;
  const SpinDetector::Loop& loop = state_->spin.loop();
  const Cycle turns = (now - due_) / loop.period;
  state_->scoreboard.postpone(turns * loop.period);
  if (!loop.is_pair) state_->fetch_unit.postpone(turns * loop.period);
  due_ += turns * loop.period;
  instructions_ += turns * loop.instructions;
  shared_.code = &CodeCaches::of_this_thread(chip_);
  while (due_ < now) step(due_);
  if (loop.is_pair) state_->x[state_->spin.pair().load.rd] = state_->spin.loaded_before(now);
}

}  // namespace tensim::riscv
