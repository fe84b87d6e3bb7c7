#include "models/common/stepping.hpp"

#include <functional>

namespace tensim {

// A part that is woken by one ahead of it in the order still acts in this cycle. The loops are
// unrolled because the host predicts a call best if it always goes to the same place.
[[gnu::always_inline]] inline void Agenda::run_due_parts(Cycle now) {
  constexpr unsigned kGroup = 4;
  uint32_t due = awake_ & unparked_;
#pragma GCC unroll 8
  for (unsigned first = 0; first < kMostParts; first += kGroup) {
    if ((due & ((1U << kGroup) - 1) << first) == 0) continue;
#pragma GCC unroll 4
    for (unsigned index = first; index < first + kGroup; ++index) {
      if ((due & 1U << index) == 0) continue;
      run(*parts_[index], 1U << index, now);
      due = awake_ & unparked_;
    }
  }
}

bool Agenda::is_plain() const {
  return std::all_of(parts_.begin(), parts_.begin() + count_, std::mem_fn(&Stepper::is_plain));
}

void Agenda::tape_on(Tape* tape) {
  for (unsigned index = 0; index < count_; ++index) {
    parts_[index]->tape_ = tape;
    parts_[index]->needs_care_ = tape != nullptr;
  }
}

// Those that had a timer take a step, which sets it again.
void Agenda::leap(Cycle cycles) {
  now_ += cycles;
  awake_ |= std::exchange(timed_, 0);
  near_timers_.fill(0);
  near_cycles_ = far_timers_ = 0;
  next_far_timer_ = kNever;
}

void Agenda::run_due(Cycle end) {
  parts_may_run_ahead_ = true;
  while (now_ < end && !interrupted_) {
    if ((awake_ & unparked_) == 0) [[unlikely]] {
      if (quiescent()) return;
      now_ = std::min(next_timer(), end);
      if (now_ == end) return;
    }
    fire_timers();
    run_due_parts(now_);
    end_cycle();
  }
}

}  // namespace tensim
