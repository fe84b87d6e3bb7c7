#pragma once

#include <array>
#include <optional>

#include "models/tensix/frontend/queued_instruction.hpp"

namespace tensim {

// Records up to 32 instructions and plays them back.
class ReplayExpander {
 public:
  bool playing() const { return to_play_ > 0; }
  // The REPLAY that is playing.
  const QueuedInstruction& trigger() const { return trigger_; }

  QueuedInstruction play() {
    --to_play_;
    QueuedInstruction played = trigger_;
    played.word = buffer_[position_++ % buffer_.size()];
    return played;
  }

  // Takes the next instruction while not playing, and returns what leaves in the same cycle.
  std::optional<QueuedInstruction> accept(const QueuedInstruction& instruction) {
    if (to_record_ > 0) {
      --to_record_;
      buffer_[position_++ % buffer_.size()] = instruction.word;
      if (!execute_while_recording_) return std::nullopt;
      return instruction;
    }
    if (instruction.opcode() != isa::Opcode::REPLAY) return instruction;

    const isa::REPLAY operands{instruction.word};
    const uint32_t count = operands.len() == 0 ? 64 : operands.len();
    position_ = operands.start_idx();
    if (operands.load_mode() != 0) {
      to_record_ = count;
      execute_while_recording_ = operands.execute_while_loading() != 0;
      return std::nullopt;
    }
    to_play_ = count;
    trigger_ = instruction;
    trigger_.holds_fifo_slot = false;
    return play();
  }

 private:
  std::array<uint32_t, 32> buffer_{};
  QueuedInstruction trigger_;
  uint32_t position_ = 0;
  uint32_t to_play_ = 0;
  uint32_t to_record_ = 0;
  bool execute_while_recording_ = false;
};

}  // namespace tensim
