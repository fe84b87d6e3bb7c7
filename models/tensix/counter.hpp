#pragma once

#include <cstdint>

namespace tensim {

// An address counter with its "carriage return": a second value that it can fall back to.
template <unsigned kBits>
class Counter {
 public:
  uint32_t value() const { return value_; }
  uint32_t carriage() const { return carriage_; }

  void set(uint32_t value) { value_ = carriage_ = value & kMask; }
  void add(uint32_t step) { value_ = (value_ + step) & kMask; }
  void add_to_carriage(uint32_t step) { set(carriage_ + step); }

  // One of the steps that an address mode can describe.
  void advance(uint32_t step, bool carriage_return, bool clear) {
    if (!clear && !carriage_return) [[likely]]
      return add(step);
    set(clear ? 0 : carriage_ + step);
  }

 private:
  static constexpr uint32_t kMask = (1U << kBits) - 1;
  uint32_t value_ = 0;
  uint32_t carriage_ = 0;
};

}  // namespace tensim
