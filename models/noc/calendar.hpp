#pragma once

#include <bit>
#include <queue>

#include "models/noc/flight.hpp"

namespace tensim {

// Flights in order of the cycle in which they are due, and then of rank.
class Calendar {
 public:
  Cycle next_due() const { return next_due_; }

  // Nothing is due before `now` any more.
  void add(Flight& flight, Cycle now) {
    next_due_ = std::min(next_due_, flight.due);
    if (flight.due - now >= kDays) return later_.push(&flight);
    add_soon(flight);
  }

  Flight& take_next() {
    const Cycle now = next_due_;
    for (; !later_.empty() && later_.top()->due == now; later_.pop()) add_soon(*later_.top());
    const unsigned day = now % kDays;
    Flight& flight = *days_[day];
    days_[day] = flight.next_due;
    if (flight.next_due == nullptr) {
      used_[day / 64] &= ~(uint64_t{1} << day % 64);
      next_due_ = std::min(first_used_from(now), later_.empty() ? kNever : later_.top()->due);
    }
    return flight;
  }

 private:
  static constexpr unsigned kDays = 512;

  struct IsDueAfter {
    bool operator()(const Flight* a, const Flight* b) const { return a->due > b->due; }
  };

  void add_soon(Flight& flight) {
    const unsigned day = flight.due % kDays;
    Flight** place = &days_[day];
    while (*place != nullptr && (*place)->rank < flight.rank) place = &(*place)->next_due;
    flight.next_due = *place;
    *place = &flight;
    used_[day / 64] |= uint64_t{1} << day % 64;
  }

  Cycle first_used_from(Cycle now) const {
    for (Cycle from = now; from < now + kDays; from = (from | 63) + 1) {
      if (const uint64_t used = used_[from % kDays / 64] >> from % 64)
        return from + std::countr_zero(used);
    }
    return kNever;
  }

  Cycle next_due_ = kNever;
  std::array<uint64_t, kDays / 64> used_{};  // A bit for each day with a flight.
  std::priority_queue<Flight*, std::vector<Flight*>, IsDueAfter> later_;
  std::array<Flight*, kDays> days_{};  // A list for each of the next cycles, round and round.
};

}  // namespace tensim
