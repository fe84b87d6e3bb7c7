#pragma once

#include <array>

#include "models/tensix/frontend/queued_instruction.hpp"

namespace tensim {

// Records up to 32 instructions and plays them back.
class ReplayExpander {
 public:
  bool playing() const { return to_play_ > 0; }
  // The REPLAY that is playing.
  const QueuedInstruction& trigger() const { return trigger_; }

  uint32_t play() {
    --to_play_;
    return buffer_[position_++ % buffer_.size()];
  }

  // Takes the next instruction while not playing, and returns whether it passes through.
  bool accept(const QueuedInstruction& instruction) {
    if (to_record_ > 0) [[unlikely]] {
      --to_record_;
      buffer_[position_++ % buffer_.size()] = instruction.word;
      return execute_while_recording_;
    }
    if (instruction.opcode() != isa::Opcode::REPLAY) [[likely]]
      return true;

    const isa::REPLAY operands{instruction.word};
    const uint32_t count = operands.len() == 0 ? 64 : operands.len();
    position_ = operands.start_idx();
    if (operands.load_mode() != 0) {
      to_record_ = count;
      execute_while_recording_ = operands.execute_while_loading() != 0;
    } else {
      to_play_ = count;
      trigger_ = instruction;
      trigger_.holds_fifo_slot = false;
    }
    return false;
  }

  void list_state(ControlState& state) const;

 private:
  std::array<uint32_t, 32> buffer_{};
  QueuedInstruction trigger_;
  uint32_t position_ = 0;
  uint32_t to_play_ = 0;
  uint32_t to_record_ = 0;
  bool execute_while_recording_ = false;
};

}  // namespace tensim
