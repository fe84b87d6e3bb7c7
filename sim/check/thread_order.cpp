#include "sim/check/thread_order.hpp"

#include "models/tensix/frontend/wait_conditions.hpp"

namespace tensim::check {

void ThreadOrder::note_push(const Instruction& instruction, Release pusher) {
  std::deque<Pushed>& queue = pushed_[is_trisc(instruction.core) ? 0 : 1];
  // What is only recorded for replay never issues.
  if (queue.size() == kMostPushed) queue.pop_front();
  queue.push_back({instruction.push_number, std::move(pusher)});
}

void ThreadOrder::pass_gate(const Instruction& instruction) {
  std::deque<Pushed>& queue = pushed_[is_trisc(instruction.core) ? 0 : 1];
  for (; !queue.empty(); queue.pop_front()) {
    if (static_cast<int32_t>(instruction.push_number - queue.front().push_number) < 0) break;
    Release& pusher = queue.front().pusher;
    pusher.raise_own_lanes(clock_);
    if (pusher.base == last_joined_) continue;
    clock_.join(*pusher.base);
    last_joined_ = std::move(pusher.base);
  }
  if (wait_word_ && waiting::blocks(*wait_word_, instruction.opcode(),
                                    isa::unit_of(instruction.word, instruction.chip))) {
    clock_.join(awaited_);
    wait_word_.reset();
  }
  clock_.raise(lane_of(index_), issued() + 1);
  clock_.raise(signalled_lane(index_), issued());
}

void ThreadOrder::remember_clock(ThreadLane unit) {
  Remembered& ring = remembered_[static_cast<unsigned>(unit)];
  if (ring.clocks.size() < kMostInUnit) {
    ring.clocks.push_back(clock_);
  } else {
    ring.clocks[ring.count % kMostInUnit] = clock_;
  }
  ++ring.count;
}

const Clock& ThreadOrder::clock_at_issue(ThreadLane unit, Time time) const {
  const Remembered& ring = remembered_[static_cast<unsigned>(unit)];
  for (size_t age = 1; age <= ring.clocks.size(); ++age) {
    const Clock& clock = ring.clocks[(ring.count - age) % kMostInUnit];
    if (clock[lane_of(index_)] == time) return clock;
    if (clock[lane_of(index_)] < time) break;
  }
  return clock_;  // It is issuing now.
}

}  // namespace tensim::check
