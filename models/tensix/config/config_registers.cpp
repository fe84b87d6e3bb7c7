#include "models/tensix/config/config_registers.hpp"

#include <fmt/format.h>

#include "models/common/fault.hpp"

namespace tensim {

uint32_t checked_config_word(uint32_t word) {
  if (word >= cfg::kBankWords) {
    throw_undefined(fmt::format("configuration word {} does not exist", word));
  }
  return word;
}

void ConfigRegisters::write(unsigned bank, uint32_t word, uint32_t value) {
  modify(bank, word, ~0U, value);
  if (word == cfg::STATE_RESET_EN.word) {
    std::fill_n(state_.banks[bank].begin(), cfg::kFirstGlobalWord, 0);
  }
}

void ConfigRegisters::modify(unsigned bank, uint32_t word, uint32_t mask, uint32_t value) {
  uint32_t& stored = state_.banks[bank][checked_config_word(word)];
  watchpoint_.notify();
  stored = (stored & ~mask) | (value & mask);
  if (word >= cfg::kFirstGlobalWord) state_.banks[bank ^ 1][word] = stored;
}

void ConfigRegisters::write_thread(unsigned thread, uint32_t word, uint16_t value) {
  if (word >= cfg::kThreadWords) {
    throw_undefined(fmt::format("thread configuration word {} does not exist", word));
  }
  if (word == cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions.word &&
      cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions.extract(value) != 0) {
    throw_not_modelled("Auto TTSync");
  }
  watchpoint_.notify();
  state_.threads[thread][word] = value;
}

}  // namespace tensim
