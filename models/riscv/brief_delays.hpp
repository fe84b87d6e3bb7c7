#pragma once

#include <array>
#include <cstdint>

namespace tensim::riscv {

// A scoreboard that is not crowded, in three words: for how many cycles after the execute stage is
// free each thing is still awaited. It leaves out the float registers.
struct BriefDelays {
  static constexpr unsigned kBits = 4;
  static constexpr unsigned kPerWord = 64 / kBits;
  enum Other : unsigned { kRetirement, kLine, kOldestLoadSlot };
  static constexpr unsigned kMostLoadSlots = kPerWord - kOldestLoadSlot;

  std::array<uint64_t, 2> registers{};
  uint64_t others = 0;

  static unsigned in(uint64_t word, unsigned place) {
    return word >> place * kBits & ((1U << kBits) - 1);
  }
  unsigned of_register(unsigned number) const {
    return in(registers[number / kPerWord], number % kPerWord);
  }
  unsigned of(Other thing) const { return in(others, thing); }

  // What is left once the stage has stood empty for so long.
  BriefDelays after(uint64_t cycles) const {
    if (cycles >= of(kRetirement)) return {};  // Nothing comes later than that.
    return {{less(registers[0], cycles), less(registers[1], cycles)}, less(others, cycles)};
  }
  // In every place, and none below zero.
  static uint64_t less(uint64_t word, uint64_t cycles) {
    uint64_t left = 0;
    for (unsigned place = 0; place < kPerWord && word >> place * kBits != 0; ++place) {
      if (in(word, place) > cycles) left |= (in(word, place) - cycles) << place * kBits;
    }
    return left;
  }

  uint64_t hash() const { return registers[0] + registers[1] + others; }
  bool operator==(const BriefDelays& other) const {
    return registers[0] == other.registers[0] && registers[1] == other.registers[1] &&
           others == other.others;
  }
};

}  // namespace tensim::riscv
