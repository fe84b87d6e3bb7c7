#include "models/steady/control_state.hpp"

namespace tensim {

void ControlState::append(std::span<const uint8_t> bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void ControlState::add_times(Cycle& time, Cycle first) {
  if (time < first) time = 0;
  times_.push_back({&time, time});
}

// Equal bytes include the lengths of all queues, so the times then correspond.
bool ControlState::is_like(const ControlState& start, const ControlState& end) const {
  // A part may still act on a time a cycle after it has passed.
  constexpr Cycle kLongPast = 2;
  if (!is_usable_ || !start.is_usable_ || bytes_ != start.bytes_) return false;
  for (size_t index = 0; index < times_.size(); ++index) {
    const auto [place, time, per_cycle] = times_[index];
    const uint64_t first = start.times_[index].value;
    const bool moves = end.times_[index].value != first;
    if (moves ? time - first != (now_ - start.now_) * per_cycle
              : time != first || (time != kNever && time / per_cycle + kLongPast > start.now_))
      return false;
  }
  return true;
}

void ControlState::pass_turns(const ControlState& start, const ControlState& end,
                              uint64_t turns) const {
  for (const auto numbers : {&ControlState::times_, &ControlState::counts_}) {
    for (size_t index = 0; const Number& number : this->*numbers) {
      *number.place += turns * ((end.*numbers)[index].value - (start.*numbers)[index].value);
      ++index;
    }
  }
}

}  // namespace tensim
