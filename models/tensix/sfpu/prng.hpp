#pragma once

#include "models/tensix/sfpu/lanes.hpp"

namespace tensim::sfpu {

// A 32-bit linear feedback shift register in each lane.
class Prng {
 public:
  // The lanes start two steps apart in one sequence, the last lane first.
  [[gnu::noinline]] void seed(uint32_t value) {
    for (unsigned step = 0; step < kWarmUpSteps; ++step) value = next(value);
    for (unsigned lane = kLanes; lane-- > 0;) state_[lane] = value = next(next(value));
  }

  // The state before the step, which only `lanes` take.
  Lanes draw(LaneMask lanes) {
    const Lanes drawn = state_;
    state_ = select(lanes, lanewise<next>(drawn), drawn);
    return drawn;
  }

 private:
  static constexpr unsigned kWarmUpSteps = 32;

  static constexpr uint32_t next(uint32_t state) {
    const uint32_t feedback = ~(state >> 31 ^ state >> 21 ^ state >> 1 ^ state);
    return feedback << 31 | state >> 1;
  }

  Lanes state_{};
};

}  // namespace tensim::sfpu
