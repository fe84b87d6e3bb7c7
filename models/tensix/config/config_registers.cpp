#include "models/tensix/config/config_registers.hpp"

#include <fmt/format.h>

#include "models/common/fault.hpp"

namespace tensim {

uint32_t ConfigState::checked_word(uint32_t word) const {
  if (word >= layout().bank_words) {
    throw_undefined(fmt::format("configuration word {} does not exist", word));
  }
  return word;
}

void ConfigRegisters::write(unsigned bank, uint32_t word, uint32_t value) {
  modify(bank, word, ~0U, value);
  if (word == cfg::STATE_RESET_EN.on(state_.chip).word) {
    std::fill_n(state_.banks[bank].begin(), state_.layout().first_global_word, 0);
    ++state_.version;
    if (on_core_control) on_core_control(word, value);
  }
}

void ConfigRegisters::modify(unsigned bank, uint32_t word, uint32_t mask, uint32_t value) {
  uint32_t& stored = state_.banks[bank][state_.checked_word(word)];
  watchpoint_.notify();
  if (((stored ^ value) & mask & state_.decoded_bits[word]) != 0) ++state_.version;
  stored = (stored & ~mask) | (value & mask);
  if (word == cfg::PRNG_SEED_Seed_Val.on(state_.chip).word) ++state_.prng_seedings;
  if (word >= state_.layout().first_global_word) state_.banks[bank ^ 1][word] = stored;
  const bool controls_cores = word == cfg::RISCV_IC_INVALIDATE_InvalidateAll.on(state_.chip).word ||
                              word == cfg::DISABLE_RISC_BP_Disable_main.on(state_.chip).word;
  if (controls_cores && on_core_control) on_core_control(word, value & mask);
}

void ConfigRegisters::write_thread(unsigned thread, uint32_t word, uint16_t value) {
  if (word >= state_.layout().thread_words) {
    throw_undefined(fmt::format("thread configuration word {} does not exist", word));
  }
  watchpoint_.notify();
  uint16_t& stored = state_.threads[thread][word];
  if (((stored ^ value) & state_.decoded_thread_bits[word]) != 0) ++state_.version;
  stored = value;
}

void ConfigRegisters::set_feature_disable(uint32_t value) {
  if ((value & ~kDest16IsHighHalf) != 0) {
    throw_not_modelled(fmt::format("DBG_FEATURE_DISABLE bits {:#x}", value & ~kDest16IsHighHalf));
  }
  state_.feature_disable = value;
  ++state_.version;
}

}  // namespace tensim
