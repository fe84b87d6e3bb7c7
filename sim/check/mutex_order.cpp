#include "sim/check/mutex_order.hpp"

namespace tensim::check {

// A thread that knows of another's acquiring has to come after its release. Any other comes after
// it only in this run.
void MutexOrder::acquire(const Act& act) {
  const unsigned index = isa::ATGETM{act.touch.word}.mutex_index();
  std::array<Turn, kThreads>& turns = last_turns_.at(index);
  ThreadOrder& holder = node_.thread(act.touch.thread());
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    const Turn& turn = turns[thread];
    if (thread == act.touch.thread() || !turn.released) continue;
    Clock taught = *turn.released;
    if (holder.clock()[signalled_lane(thread)] < turn.acquired) {
      for (unsigned other = 0; other < kThreads; ++other) taught.forget(signalled_lane(other));
    }
    holder.learning().join(taught);
  }
  if ((holder.held_mutexes >> index & 1) == 0) turns[act.touch.thread()].acquired = act.touch.time;
  holder.held_mutexes |= 1U << index;
}

void MutexOrder::release(const Act& act) {
  const unsigned index = isa::ATGETM{act.touch.word}.mutex_index();
  ThreadOrder& holder = node_.thread(act.touch.thread());
  if ((holder.held_mutexes >> index & 1) == 0) return;
  last_turns_.at(index)[act.touch.thread()].released = share(act.clock);
  holder.held_mutexes &= ~(1U << index);
}

}  // namespace tensim::check
