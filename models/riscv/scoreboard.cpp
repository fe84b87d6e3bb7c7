#include "models/riscv/scoreboard.hpp"

namespace tensim::riscv {
namespace {

constexpr uint64_t kIntegers = 0xFFFFFFFF;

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
  if (is_idle()) return {};
  const auto left_at = [now = head.stage_free_at](unsigned place, Cycle at) {
    return (later_of(at, now) - now) << place * BriefDelays::kBits;
  };
  uint64_t low = 0;
  uint64_t high = 0;
  for_each_register(head.late_registers & kIntegers, [&](unsigned number, unsigned /*place*/) {
    (number < BriefDelays::kPerWord ? low : high) |=
        left_at(number % BriefDelays::kPerWord, ready_[number]);
  });
  uint64_t others = left_at(BriefDelays::kRetirement, head.all_retired_at) |
                    left_at(BriefDelays::kLine, line_arrives_at_);
  for (unsigned age = 0; age < loads_.depth(); ++age)
    others |=
        left_at(BriefDelays::kOldestLoadSlot + loads_.depth() - 1 - age, loads_.from_newest(age));
  return {{low, high}, others};
}

// What is not awaited gets no time at all, so that going back leaves none in the future.
void Scoreboard::resume(const BriefDelays& delays, Cycle stage_free_at) {
  const uint64_t others = delays.others;
  const bool stays_idle = is_idle() && others == 0;
  const uint64_t were_late = head.late_registers & kIntegers;
  head = {stage_free_at, stage_free_at + delays.of(BriefDelays::kRetirement),
          head.late_registers - were_late};
  if (stays_idle) return;
  for_each_register(were_late, [&](unsigned number, unsigned /*place*/) { ready_[number] = 0; });
  for (unsigned first = 0; const uint64_t word : delays.registers) {
    for (uint64_t left = word; left != 0; left &= left - 1) {
      const unsigned place = std::countr_zero(left) / BriefDelays::kBits;
      ready_[first + place] = stage_free_at + BriefDelays::in(word, place);
      head.late_registers |= uint64_t{1} << (first + place);
    }
    first += BriefDelays::kPerWord;
  }
  const auto time_at = [&](unsigned place) {
    const unsigned cycles = BriefDelays::in(others, place);
    return cycles == 0 ? 0 : stage_free_at + cycles;
  };
  line_arrives_at_ = time_at(BriefDelays::kLine);
  for (unsigned slot = 0, slots = loads_.depth(); slot < slots; ++slot)
    loads_.take(time_at(BriefDelays::kOldestLoadSlot + slot));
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
