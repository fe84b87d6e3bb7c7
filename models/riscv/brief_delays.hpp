#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace tensim::riscv {

// A scoreboard that is not crowded, in three words: for how many cycles after the execute stage is
// free each thing is still awaited. It leaves out the float registers.
class BriefDelays {
 public:
  static constexpr unsigned kLongest = 15;
  // The integer registers come first, under their own numbers. The slots follow, oldest first.
  enum Thing : unsigned { kRetirement = 32, kLine, kFirstLoadSlot };
  static constexpr unsigned kMostLoadSlots = 48 - kFirstLoadSlot;

  unsigned of(unsigned thing) const { return words_[thing / 16] >> thing % 16 * 4 & kLongest; }
  // Once for each.
  void set(unsigned thing, uint64_t cycles) { words_[thing / 16] |= cycles << thing % 16 * 4; }

  // Nothing comes later than the retirement.
  bool any() const { return words_[kRetirement / 16] != 0; }
  template <typename Visit>
  void for_each_register(Visit visit) const {
    for (unsigned word = 0; word < 2; ++word) {
      for (uint64_t left = words_[word]; left != 0;) {
        const unsigned shift = std::countr_zero(left) & ~3U;
        visit(16 * word + shift / 4, static_cast<unsigned>(left >> shift & kLongest));
        left &= ~(uint64_t{kLongest} << shift);
      }
    }
  }

  uint64_t hash() const { return words_[0] + words_[1] + words_[2]; }
  bool operator==(const BriefDelays& other) const {
    return words_[0] == other.words_[0] && words_[1] == other.words_[1] &&
           words_[2] == other.words_[2];
  }

 private:
  std::array<uint64_t, 3> words_{};
};

}  // namespace tensim::riscv
