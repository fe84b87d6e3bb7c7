#pragma once

#include "models/tensix/config/config_registers.hpp"

namespace tensim {

// The configuration as the cores see it, in words: bank 0, bank 1, on Blackhole a copy that writes
// both, and then the threads' own words, which Wormhole spaces out.
class ConfigWindow {
 public:
  static constexpr unsigned kBothBanks = 2;

  struct Place {
    bool of_thread;
    unsigned owner;  // The thread, the bank, or kBothBanks.
    uint32_t word;
    bool is_padding = false;
  };

  explicit ConfigWindow(Generation chip)
      : layout_(cfg::layout_of(chip)),
        first_thread_word_((chip == Generation::blackhole ? 3 : 2) * layout_.bank_words),
        thread_word_stride_(chip == Generation::blackhole ? 1 : 4) {}

  uint32_t bytes() const {
    return 4 * (first_thread_word_ + kThreads * layout_.thread_words * thread_word_stride_);
  }

  Place place_of(uint32_t offset) const {
    const uint32_t index = offset / 4;
    if (index < first_thread_word_) {
      return {false, index / layout_.bank_words, index % layout_.bank_words};
    }
    const uint32_t entry = (index - first_thread_word_) / thread_word_stride_;
    return {true, entry / layout_.thread_words, entry % layout_.thread_words,
            (index - first_thread_word_) % thread_word_stride_ != 0};
  }

  static uint32_t read(const ConfigState& state, const Place& place) {
    if (place.is_padding) return 0;
    return place.of_thread ? state.threads[place.owner][place.word]
                           : state.banks[place.owner % kBothBanks][place.word];
  }

 private:
  cfg::Layout layout_;
  uint32_t first_thread_word_;
  uint32_t thread_word_stride_;
};

}  // namespace tensim
