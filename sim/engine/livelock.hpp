// Recognises a deadlock in which cores keep running: they count their turns, poll with atomics, or
// read a remote word again and again. Plainer loops park, and leave the chip quiescent.
#pragma once

#include "sim/engine/simulator.hpp"

namespace tensim {

// Tries for a proof now and then, ever less often. It changes nothing on the chip.
class LivelockWatch {
 public:
  explicit LivelockWatch(Cycle start) : start_(start), due_(start + kFirstLook) {}

  Cycle due() const { return due_; }
  // True only if none of the conditions that are unmet can ever be met. Call it when due.
  bool proves_stuck(Chip& chip, std::span<const WordCondition> conditions);

 private:
  static constexpr Cycle kFirstLook = 4096;

  Cycle start_;
  Cycle due_;
  unsigned looks_ = 0;  // In a row, for a moment at which nothing is under way.
};

}  // namespace tensim
