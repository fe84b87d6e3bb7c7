#pragma once

#include <bit>
#include <vector>

#include "models/tensix/frontend/queued_instruction.hpp"

namespace tensim {

// A FIFO of a thread's front end. Nothing may be pushed when it is full.
class InstructionFifo {
 public:
  explicit InstructionFifo(uint32_t depth)
      : depth_(depth), mask_(std::bit_ceil(depth) - 1), slots_(mask_ + 1) {}

  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == depth_; }
  uint32_t size() const { return size_; }
  // Counted from the oldest.
  const QueuedInstruction& operator[](uint32_t index) const {
    return slots_[(first_ + index) & mask_];
  }
  QueuedInstruction& front() { return slots_[first_]; }
  const QueuedInstruction& front() const { return slots_[first_]; }
  QueuedInstruction& back() { return slots_[(first_ + size_ - 1) & mask_]; }

  // The new place at the back, which the caller fills.
  QueuedInstruction& extend() { return slots_[(first_ + size_++) & mask_]; }
  QueuedInstruction& push_back(const QueuedInstruction& instruction) {
    return extend() = instruction;
  }
  void pop_front() {
    first_ = (first_ + 1) & mask_;
    --size_;
  }
  void clear() { size_ = 0; }

 private:
  uint32_t first_ = 0;
  uint32_t depth_;
  uint32_t size_ = 0;
  uint32_t mask_;
  std::vector<QueuedInstruction> slots_;
};

}  // namespace tensim
