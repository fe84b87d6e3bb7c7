// How a tile moves its parts through time. Units own no SystemC process: the tile steps them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "models/common/jitter.hpp"
#include "models/common/types.hpp"

namespace tensim {

class Agenda;
class NodeObserver;

// A pointer that tells the compiler that it is probably null, which keeps the announcements out of
// the way of the code that runs in every cycle.
class MaybeObserver {
 public:
  MaybeObserver(NodeObserver* observer = nullptr)  // NOLINT(google-explicit-constructor)
      : observer_(observer) {}
  operator NodeObserver*() const { return observer_; }  // NOLINT(google-explicit-constructor)
  NodeObserver* operator->() const { return observer_; }
  bool operator==(std::nullptr_t) const { return !rarely(observer_ != nullptr); }

 private:
  NodeObserver* observer_;
};

// A part that acts in some cycles. A step in any other cycle must change nothing: that is why
// stepping every part always and stepping only those that asked give the same result.
// As a first base class it is called without a detour.
class Stepper {
 public:
  // Returns the next cycle in which the part can act, or kNever if it needs a wake() first.
  virtual Cycle step(Cycle now) = 0;

 protected:
  ~Stepper() = default;
  void wake();
  // For input from another tile, which is known before the cycle in which it arrives.
  void wake_at(Cycle cycle);
  // In place of any time that it has asked for. kNever asks for none.
  void wake_only_at(Cycle cycle);
  // A spinning part repeats itself without effect, and can work out later where it has got to.
  void set_spinning(bool spinning);
  // The cycle under way, or between cycles the next one.
  Cycle current_cycle() const;
  // Whether the scheduler lets a part act before its time, if it can take that back.
  bool may_run_ahead() const;
  // The first cycle in which the part's turn is still to come.
  Cycle next_turn() const;
  // Nobody observes or tapes, and nothing jitters, which is what most fast twins need.
  bool is_plain() const { return !rarely(needs_care_); }

  Jitter jitter_;
  MaybeObserver observer_;
  Tape* tape_ = nullptr;  // Only while a turn of a steady loop is taped.

 private:
  friend class Agenda;
  friend class WaitList;
  Agenda* agenda_ = nullptr;  // Null for a unit that is stepped by hand.
  uint32_t bit_ = 0;
  bool needs_care_ = false;
};

// The parts of a tile in the order in which they act within a cycle, and when each is next due.
class Agenda {
 public:
  void add(Stepper& part) {
    part.agenda_ = this;
    part.bit_ = 1U << count_;
    parts_.at(count_++) = &part;
  }

  // Successive seeds make each part in turn the slow one. Half of the others keep exact time.
  void vary_delays(uint64_t seed, uint64_t identity) {
    constexpr unsigned kFewestTurns = 4;
    constexpr unsigned kSeedsPerTile = 32;
    const unsigned slow = (seed + Jitter::mix(identity)) % std::max(count_, kFewestTurns);
    for (unsigned index = 0; index < count_; ++index) {
      const uint64_t own = Jitter::mix(Jitter::mix(seed) + identity * kSeedsPerTile + index);
      parts_[index]->jitter_ = {own, index == slow  ? Jitter::Pace::slow
                                     : own % 2 == 0 ? Jitter::Pace::uneven
                                                    : Jitter::Pace::exact};
      parts_[index]->needs_care_ |= parts_[index]->jitter_.on();
    }
  }

  void announce_to(NodeObserver& observer) {
    for (unsigned index = 0; index < count_; ++index) {
      parts_[index]->observer_ = &observer;
      parts_[index]->needs_care_ = true;
    }
  }

  // As a Stepper means it, of all of them.
  bool is_plain() const;
  // Only for plain parts. Null ends it.
  void tape_on(Tape* tape);

  Cycle now() const { return now_; }
  // Whether the part will act again without being woken.
  bool is_active(const Stepper& part) const { return ((awake_ | timed_) & part.bit_) != 0; }
  bool any_active_before(const Stepper& part) const {
    return ((awake_ | timed_) & (part.bit_ - 1)) != 0;
  }
  bool quiescent() const { return ((awake_ | timed_) & unparked_) == 0; }
  // No part acts before this cycle.
  Cycle next_due() const {
    if ((awake_ & unparked_) != 0) return now_;
    return quiescent() ? kNever : next_timer();
  }
  // Whether run_due() would do anything.
  bool can_run_before(Cycle end) const { return now_ < end && !interrupted_ && !quiescent(); }
  // Ends run_due() after the current cycle.
  void interrupt() { interrupted_ = true; }
  bool take_interrupt() { return std::exchange(interrupted_, false); }
  // Only as far as next_due().
  void skip_to(Cycle cycle) { now_ = cycle; }

  // After a change that may have made their timers void. A step sets a timer again.
  void wake_timed_parts() { awake_ |= timed_; }
  // For parts whose own times have been moved on by as much.
  void leap(Cycle cycles);

  // One cycle in which every part is stepped.
  void run_all() {
    parts_may_run_ahead_ = false;
    fire_timers();
    for (unsigned index = 0; index < count_; ++index) run(*parts_[index], 1U << index, now_);
    end_cycle();
  }

  // Steps only the parts that are due, and jumps over empty cycles. Stops at `end`, or sooner when
  // interrupted or quiescent.
  void run_due(Cycle end);

 private:
  friend class Stepper;
  friend class WaitList;
  static constexpr unsigned kMostParts = 24;
  static constexpr unsigned kNearCycles = 64;

  void run_due_parts(Cycle now);
  [[gnu::always_inline]] void run(Stepper& part, uint32_t bit, Cycle now) {
    acting_ = bit;
    awake_ &= ~bit;
    timed_ &= ~bit;
    const Cycle due = part.step(now);
    if (due <= now + 1) [[likely]] {
      awake_ |= bit;
    } else if (due != kNever) {
      set_timer(bit, due);
    }
  }

  void end_cycle() {
    acting_ = 0;
    ++now_;
  }

  // A part's earlier timers are not removed, since a step too many does no harm.
  void set_timer(uint32_t bit, Cycle due) {
    timed_ |= bit;
    if (due - now_ < kNearCycles) [[likely]] {
      near_timers_[due % kNearCycles] |= bit;
      near_cycles_ |= uint64_t{1} << due % kNearCycles;
      return;
    }
    Cycle& far_due = far_due_[std::countr_zero(bit)];
    far_due = (far_timers_ & bit) != 0 ? std::min(far_due, due) : due;
    far_timers_ |= bit;
    next_far_timer_ = std::min(next_far_timer_, due);
  }

  Cycle next_timer() const {
    const Cycle far = std::max(now_, next_far_timer_);
    if (near_cycles_ == 0) return far;
    const int slot = static_cast<int>(now_ % kNearCycles);
    return std::min(far, now_ + std::countr_zero(std::rotr(near_cycles_, slot)));
  }

  void fire_timers() {
    if (const uint32_t fired = near_timers_[now_ % kNearCycles]) {
      awake_ |= fired & timed_;
      near_timers_[now_ % kNearCycles] = 0;
      near_cycles_ &= ~(uint64_t{1} << now_ % kNearCycles);
    }
    if (next_far_timer_ > now_) [[likely]]
      return;
    next_far_timer_ = kNever;
    for (uint32_t left = std::exchange(far_timers_, 0) & timed_; left != 0; left &= left - 1) {
      const Cycle due = far_due_[std::countr_zero(left)];
      if (due <= now_) {
        awake_ |= left & -left;
      } else {
        set_timer(left & -left, due);
      }
    }
  }

  // The masks have a bit for each part.
  Cycle now_ = 0;
  uint64_t near_cycles_ = 0;  // A bit for each of near_timers_ that is not empty.
  Cycle next_far_timer_ = kNever;
  uint32_t awake_ = 0;
  uint32_t acting_ = 0;
  uint32_t unparked_ = ~0U;  // All but those that spin.
  uint32_t timed_ = 0;
  uint32_t far_timers_ = 0;
  unsigned count_ = 0;
  bool interrupted_ = false;
  bool parts_may_run_ahead_ = false;
  std::array<Stepper*, kMostParts> parts_{};
  std::array<uint32_t, kNearCycles> near_timers_{};  // By cycle, round and round.
  std::array<Cycle, kMostParts> far_due_{};
};

inline void Stepper::wake() {
  if (agenda_ != nullptr) agenda_->awake_ |= bit_;
}

inline void Stepper::wake_at(Cycle cycle) {
  if (agenda_ == nullptr) return;
  if (cycle <= agenda_->now_) return wake();
  agenda_->set_timer(bit_, cycle);
}

inline void Stepper::wake_only_at(Cycle cycle) {
  if (agenda_ != nullptr) agenda_->timed_ &= ~bit_;
  if (cycle != kNever) wake_at(cycle);
}

inline void Stepper::set_spinning(bool spinning) {
  if (agenda_ == nullptr) return;
  agenda_->unparked_ = spinning ? agenda_->unparked_ & ~bit_ : agenda_->unparked_ | bit_;
}

inline Cycle Stepper::current_cycle() const { return agenda_ != nullptr ? agenda_->now_ : 0; }

inline bool Stepper::may_run_ahead() const {
  return agenda_ != nullptr && agenda_->parts_may_run_ahead_;
}

inline Cycle Stepper::next_turn() const {
  return agenda_ == nullptr ? 0 : agenda_->now_ + (bit_ <= agenda_->acting_ ? 1 : 0);
}

// Parts of one tile that sleep until a resource changes.
class WaitList {
 public:
  void add(const Stepper& part) {
    agenda_ = part.agenda_;
    sleepers_ |= part.bit_;
  }

  bool holds(const Stepper& part) const { return (sleepers_ & part.bit_) != 0; }

  void wake_all() {
    if (rarely(sleepers_ != 0)) agenda_->awake_ |= std::exchange(sleepers_, 0);
  }

 private:
  Agenda* agenda_ = nullptr;
  uint32_t sleepers_ = 0;
};

}  // namespace tensim
