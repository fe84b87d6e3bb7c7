#include "models/common/stepping.hpp"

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
