// Random delays that the hardware could also have, to shake out races. docs/jitter.md has the why.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/common/types.hpp"

namespace tensim {

// The delays of one part. It must draw only as its state changes, so that both schedulers draw
// alike.
class Jitter {
 public:
  enum class Pace : uint8_t { exact, uneven, slow };

  Jitter() = default;
  Jitter(uint64_t seed, Pace pace) : state_(seed), pace_(pace) {}

  // The finaliser of SplitMix64.
  static constexpr uint64_t mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
  }

  bool on() const { return rarely(pace_ != Pace::exact); }
  // Extra cycles for one event: mostly none, often a few, and now and then hundreds.
  uint32_t delay() { return on() ? draw() : 0; }

 private:
  // Long delays start out likely and grow rare, so that a short kernel meets some and a long one
  // still finishes.
  [[gnu::cold]] uint32_t draw() {
    const bool slow = pace_ == Pace::slow;
    const uint64_t random = mix(state_ += 0x9E3779B97F4A7C15);
    const uint64_t size = random >> 40;
    const uint64_t odds_against_long =
        slow ? std::min<uint64_t>(1 + drawn_ / 4, 128) : std::min<uint64_t>(16 + 2 * drawn_, 4096);
    ++drawn_;
    if ((random & 0xFFFFFF) % odds_against_long == 0) {
      const uint32_t least = 16U << size % 6;
      return least + size / 6 % least;
    }
    return (random >> 24) % (slow ? 2 : 8) == 0 ? 1 + size % (slow ? 8 : 4) : 0;
  }

  uint64_t state_ = 0;
  uint64_t drawn_ = 0;
  Pace pace_ = Pace::exact;
};

}  // namespace tensim
