#include "models/riscv/scoreboard.hpp"

namespace tensim::riscv {
namespace {

template <typename Visit>
void for_each_register(uint64_t registers, Visit visit) {
  for (unsigned place = 0; registers != 0; registers &= registers - 1)
    visit(std::countr_zero(registers), place++);
}

}  // namespace

[[gnu::noinline]] void Scoreboard::take_retire_slot() {
  --crowded_for_;
  retire_queue_.take(head.all_retired_at);
  retire_slot_at_ = retire_queue_.oldest();
}

bool Scoreboard::complete_waiting_load(unsigned rd, Cycle result_at) {
  Cycle retires = result_at;
  for (unsigned age = retire_queue_.depth(); age-- > 0;) {
    if (retire_queue_.from_newest(age) == kNever) retire_queue_.from_newest(age) = retires++;
  }
  head.all_retired_at = retire_queue_.from_newest(0);
  retire_slot_at_ = retire_queue_.oldest();
  if (ready_[rd] != kNever) return false;
  ready_[rd] = result_at;
  return true;
}

void Scoreboard::drop_registers_that_are_ready() {
  for_each_register(head.late_registers, [this](unsigned number, unsigned /*place*/) {
    if (ready_[number] <= head.stage_free_at) head.late_registers &= ~(uint64_t{1} << number);
  });
}

void Scoreboard::note_delays(Delays& delays) {
  delays.idle = is_idle();
  delays.crowded = !delays.idle && is_crowded();
  if (delays.idle) {
    head.late_registers = 0;
  } else {
    drop_registers_that_are_ready();
    for_each_register(head.late_registers, [&](unsigned number, unsigned place) {
      delays.ready[place] = ready_[number];
    });
    delays.line_arrives_at = line_arrives_at_;
    delays.loads = loads_;
  }
  if (delays.crowded) delays.retire_queue = retire_queue_;
  delays.head = head;
}

BriefDelays Scoreboard::brief_delays() const {
  BriefDelays delays;
  if (is_idle()) return delays;
  const auto note = [&](unsigned thing, Cycle at) {
    delays.set(thing, later_of(at, head.stage_free_at) - head.stage_free_at);
  };
  for_each_register(static_cast<uint32_t>(head.late_registers),
                    [&](unsigned number, unsigned /*place*/) { note(number, ready_[number]); });
  note(BriefDelays::kRetirement, head.all_retired_at);
  note(BriefDelays::kLine, line_arrives_at_);
  for (unsigned slot = 0; slot < loads_.depth(); ++slot)
    note(BriefDelays::kFirstLoadSlot + slot, loads_.from_newest(loads_.depth() - 1 - slot));
  return delays;
}

// What is not awaited gets no time at all, so that going back leaves none in the future.
void Scoreboard::resume(const BriefDelays& delays, Cycle stage_free_at) {
  const bool stays_idle = is_idle() && !delays.any();
  head.stage_free_at = stage_free_at;
  head.all_retired_at = stage_free_at + delays.of(BriefDelays::kRetirement);
  const auto late_integers = static_cast<uint32_t>(head.late_registers);
  head.late_registers -= late_integers;
  if (stays_idle) return;
  for_each_register(late_integers,
                    [&](unsigned number, unsigned /*place*/) { ready_[number] = 0; });
  delays.for_each_register([&](unsigned number, unsigned cycles) {
    ready_[number] = stage_free_at + cycles;
    head.late_registers |= uint64_t{1} << number;
  });
  const auto time_of = [&](unsigned thing) {
    return delays.of(thing) == 0 ? 0 : stage_free_at + delays.of(thing);
  };
  line_arrives_at_ = time_of(BriefDelays::kLine);
  for (unsigned slot = 0; slot < loads_.depth(); ++slot)
    loads_.take(time_of(BriefDelays::kFirstLoadSlot + slot));
}

bool Scoreboard::repeats(const Delays& earlier, Cycle then, Cycle now) {
  if (head.stage_free_at - now != earlier.head.stage_free_at - then || is_idle() != earlier.idle)
    return false;
  if (earlier.idle) return true;
  drop_registers_that_are_ready();
  bool same = head.late_registers == earlier.head.late_registers && is_crowded() == earlier.crowded;
  const auto compare = [&](Cycle mine, Cycle theirs) {
    same = same && std::max(mine, head.stage_free_at) - now ==
                       std::max(theirs, earlier.head.stage_free_at) - then;
  };
  const auto compare_slots = [&](const SlotTimes& mine, const SlotTimes& theirs) {
    for (unsigned age = 0; age < mine.depth(); ++age)
      compare(mine.from_newest(age), theirs.from_newest(age));
  };
  compare(head.all_retired_at, earlier.head.all_retired_at);
  compare(line_arrives_at_, earlier.line_arrives_at);
  for_each_register(head.late_registers, [&](unsigned number, unsigned place) {
    compare(ready_[number], earlier.ready[place]);
  });
  compare_slots(loads_, earlier.loads);
  if (earlier.crowded) compare_slots(retire_queue_, earlier.retire_queue);
  return same;
}

void Scoreboard::postpone(Cycle cycles) {
  const auto postpone_slots = [cycles](SlotTimes& slots) {
    for (unsigned age = 0; age < slots.depth(); ++age) slots.from_newest(age) += cycles;
  };
  if (!is_idle()) {
    for_each_register(head.late_registers,
                      [&](unsigned number, unsigned /*place*/) { ready_[number] += cycles; });
    ready_[0] = 0;
    line_arrives_at_ += cycles;
    retire_slot_at_ += cycles;
    postpone_slots(loads_);
    postpone_slots(retire_queue_);
  }
  head.stage_free_at += cycles;
  head.all_retired_at += cycles;
}

}  // namespace tensim::riscv
