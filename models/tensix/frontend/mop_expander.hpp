#pragma once

#include <array>

#include "models/common/types.hpp"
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
    if (loop_words_left_ != 0) {
      --loop_words_left_;
      slot_ ^= other_loop_slot_;
    } else if (nested_) {
      leave_nested_slot();
    } else {
      leave_masked_slot();
    }
    return word;
  }
  void abort() { turns_ = 0; }
  void list_state(ControlState& state) const;

 private:
  void start_masked_turn();
  void leave_masked_slot();
  void start_nested_turn();
  bool start_inner_loop();
  unsigned last_slot() const;
  void leave_nested_slot();
  bool is_nop(unsigned slot) const { return isa::opcode_of(config[slot]) == isa::Opcode::NOP; }

  uint32_t mask_high_ = 0;
  bool nested_ = false;
  uint32_t mask_ = 0;
  uint32_t flags_ = 0;
  uint32_t inner_count_ = 0;
  // How many more words of the inner loop come before its last, and what turns the slot of one into
  // that of the next.
  uint32_t loop_words_left_ = 0;
  unsigned other_loop_slot_ = 0;
  uint32_t turns_ = 0;
  uint32_t turn_ = 0;
  unsigned slot_ = 0;  // The word of `config` that comes next.
};

}  // namespace tensim
