// What a Tensix thread knows at its wait gate, and what its instructions in the units knew there.
#pragma once

#include <deque>
#include <optional>

#include "models/tensix/instruction.hpp"
#include "sim/check/clock.hpp"

namespace tensim::check {

class ThreadOrder {
 public:
  ThreadOrder(NodeId node, unsigned index) : index_(index), clock_(node), awaited_(node) {}

  const Clock& clock() const { return clock_; }
  Time issued() const { return clock_[lane_of(index_)]; }
  // Of an instruction that has issued.
  Time time_of(const Instruction& instruction) const {
    return issued() - (static_cast<uint32_t>(issued()) - instruction.issue_number);
  }

  bool has_pushes() const { return !pushed_[0].empty() || !pushed_[1].empty(); }
  void note_push(const Instruction& instruction, Release pusher);
  // Call for every event of an instruction: the first tells that it has passed the gate.
  void reach(const Instruction& instruction) {
    if (static_cast<uint32_t>(issued() + 1) == instruction.issue_number) pass_gate(instruction);
  }

  // What the thread learns at once.
  Clock& learning() { return clock_; }
  // What a wait teaches: nothing until the first instruction that its mask blocks.
  Clock& awaiting(const Instruction& wait) {
    wait_word_ = wait.word;
    return awaited_;
  }

  // For an instruction that makes its accesses after it has issued.
  void remember_clock(ThreadLane unit);
  const Clock& clock_at_issue(ThreadLane unit, Time time) const;

  uint8_t held_mutexes = 0;

 private:
  // An older instruction is taken to know what its thread knows now.
  static constexpr unsigned kMostInUnit = 16;
  // More than a thread's FIFOs can hold.
  static constexpr unsigned kMostPushed = 256;
  struct Pushed {
    uint32_t push_number;
    Release pusher;
  };
  struct Remembered {
    std::vector<Clock> clocks;  // A ring.
    size_t count = 0;
  };

  void pass_gate(const Instruction& instruction);

  unsigned index_;
  Clock clock_;
  Clock awaited_;
  std::optional<uint32_t> wait_word_;
  // By the TRISC and by core B, whose pushes overtake.
  std::array<std::deque<Pushed>, 2> pushed_;
  Ref<const SharedClock> last_joined_;
  std::array<Remembered, kLanesPerThread> remembered_;
};

}  // namespace tensim::check
