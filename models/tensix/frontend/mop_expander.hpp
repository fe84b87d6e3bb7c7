#pragma once

#include <array>

#include "models/isa/instructions.hpp"

namespace tensim {

// Turns a MOP into its sequence, one word at a time. The counts and flags are read when it starts;
// the instruction words are read from `config` as they are emitted.
class MopExpander {
 public:
  std::array<uint32_t, 9> config{};

  void set_mask_high(isa::MOP_CFG operands) { mask_high_ = operands.mask_high(); }
  void start(isa::MOP operands);
  bool expanding() const { return turn_ < turns_; }
  uint32_t next() {
    const uint32_t word = config[slot_];
    if (position_ - 1 < plain_inner_words_) {
      ++position_;
      slot_ ^= other_inner_slot_;
    } else {
      step_position();
      find_slot();
    }
    return word;
  }
  void abort() { turns_ = 0; }

 private:
  static constexpr unsigned kNoSlot = ~0U;

  // The word of `config` that the current position emits, if any.
  unsigned masked_slot() const;
  unsigned nested_slot() const;
  void step_position();
  void find_slot();
  bool is_nop(unsigned slot) const { return isa::opcode_of(config[slot]) == isa::Opcode::NOP; }

  uint32_t mask_high_ = 0;
  bool nested_ = false;
  uint32_t mask_ = 0;
  uint32_t flags_ = 0;
  uint32_t inner_count_ = 0;
  bool alternates_ = false;
  // How many words of the inner loop are followed by another that is not its last, and what turns
  // the slot of one into that of the next.
  uint32_t plain_inner_words_ = 0;
  unsigned other_inner_slot_ = 0;
  // An expansion is `turns_` passes over `positions_` places, some of which emit nothing.
  uint32_t turns_ = 0;
  uint32_t positions_ = 0;
  uint32_t turn_ = 0;
  uint32_t position_ = 0;
  unsigned slot_ = 0;
};

}  // namespace tensim
