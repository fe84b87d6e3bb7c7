#pragma once

#include <memory>
#include <vector>

#include "models/tensix/frontend/queued_instruction.hpp"

namespace tensim {

// A FIFO of a thread's front end. Nothing may be pushed when it is full.
class InstructionFifo {
 public:
  explicit InstructionFifo(uint32_t depth)
      : depth_(depth), slots_(depth), front_(slots_.data()), back_(&slots_.back()) {}
  InstructionFifo(const InstructionFifo&) = delete;
  InstructionFifo& operator=(const InstructionFifo&) = delete;

  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == depth_; }
  uint32_t size() const { return size_; }
  // Counted from the oldest.
  const QueuedInstruction& operator[](uint32_t index) const {
    return slots_[(front_ - slots_.data() + index) % depth_];
  }
  QueuedInstruction& front() { return *front_; }
  const QueuedInstruction& front() const { return *front_; }
  QueuedInstruction& back() { return *back_; }

  // The new place at the back, which the caller fills.
  QueuedInstruction& extend() {
    ++size_;
    return *(back_ = after(back_));
  }
  QueuedInstruction& push_back(const QueuedInstruction& instruction) {
    return extend() = instruction;
  }
  void pop_front() {
    front_ = after(front_);
    --size_;
  }
  void clear() {
    front_ = after(back_);
    size_ = 0;
  }

 private:
  QueuedInstruction* after(QueuedInstruction* place) {
    QueuedInstruction* const first = slots_.data();
    return ++place == std::to_address(slots_.end()) ? first : place;
  }

  uint32_t depth_;
  uint32_t size_ = 0;
  std::vector<QueuedInstruction> slots_;
  QueuedInstruction* front_;
  QueuedInstruction* back_;
};

}  // namespace tensim
