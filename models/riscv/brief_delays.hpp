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

  uint64_t hash() const { return registers[0] + registers[1] + others; }
  bool operator==(const BriefDelays& other) const {
    return registers[0] == other.registers[0] && registers[1] == other.registers[1] &&
           others == other.others;
  }
};

}  // namespace tensim::riscv
