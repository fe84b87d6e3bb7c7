// Repeatable random bits, for the units whose stochastic rounding has no published generator.
#pragma once

#include <cstdint>

namespace tensim {

class Noise {
 public:
  uint32_t next() {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    uint64_t mixed = ++drawn_ * kGoldenRatio;
    mixed = (mixed ^ mixed >> 32) * kGoldenRatio;
    return (mixed ^ mixed >> 29) * kGoldenRatio >> 32;
  }

 private:
  uint64_t drawn_ = 0;
};

}  // namespace tensim
