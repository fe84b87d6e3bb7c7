#pragma once

#include <algorithm>

#include "models/chip/chip_description.hpp"
#include "models/common/types.hpp"
#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

// The times at which the entries of a queue come free, oldest first.
class SlotTimes {
 public:
  static constexpr unsigned kMaxDepth = 16;

  explicit SlotTimes(unsigned depth) : depth_(depth) {}
  Cycle oldest() const { return from_newest(depth_ - 1); }
  Cycle from_newest(unsigned age) const { return times_[(taken_ - 1 - age) % kMaxDepth]; }
  Cycle& from_newest(unsigned age) { return times_[(taken_ - 1 - age) % kMaxDepth]; }
  void take(Cycle until) { times_[taken_++ % kMaxDepth] = until; }

 private:
  std::array<Cycle, kMaxDepth> times_{};
  unsigned depth_;
  unsigned taken_ = 0;
};

// When the next instruction can enter a core's execute stage. Instructions issue in order, finish
// in any order, and retire in order, one a cycle.
class Scoreboard {
 public:
  explicit Scoreboard(const RiscvParameters& parameters)
      : retire_queue_(parameters.retire_queue_depth), loads_(parameters.loads_in_flight) {}

  // kNever if it depends on a load that has no answer yet.
  Cycle issue_cycle(const Decoded& next) const {
    return std::max({stage_free_at_, ready_[next.rs1], ready_[next.rs2], ready_[next.rs3],
                     retire_queue_.oldest()});
  }
  Cycle ready_at(unsigned number) const { return ready_[number]; }
  Cycle stage_free_at() const { return stage_free_at_; }
  void hold_until(Cycle cycle) { stage_free_at_ = cycle; }

  // `result_at` is kNever for a load that its target keeps waiting.
  void issue(unsigned rd, Cycle result_at, Cycle stage_free_at) {
    ready_[rd] = result_at;
    ready_[0] = 0;
    stage_free_at_ = stage_free_at;
    const Cycle previous = retire_queue_.from_newest(0);
    retire_queue_.take(previous == kNever ? kNever : std::max(result_at, previous + 1));
  }

  // The waiting load has its answer. Returns false if a later instruction has overwritten `rd`.
  bool complete_waiting_load(unsigned rd, Cycle result_at) {
    Cycle retires = result_at;
    for (unsigned age = SlotTimes::kMaxDepth; age-- > 0;) {
      if (retire_queue_.from_newest(age) == kNever) retire_queue_.from_newest(age) = retires++;
    }
    if (ready_[rd] != kNever) return false;
    ready_[rd] = result_at;
    return true;
  }

  Cycle all_retired_at() const { return retire_queue_.from_newest(0); }

  // Loads from outside local RAM share a few slots.
  Cycle load_slot_at() const { return loads_.oldest(); }
  void take_load_slot(Cycle until) { loads_.take(until); }

  // A hit in the data cache cannot overtake the last miss, whose line it may be in.
  Cycle line_arrives_at() const { return line_arrives_at_; }
  void expect_line(Cycle at) { line_arrives_at_ = at; }

  // Whether this, seen from `now`, leaves the same delays as `earlier` did from `then`.
  bool repeats(const Scoreboard& earlier, Cycle then, Cycle now) const {
    bool same = true;
    pair_times(*this, earlier, [&](Cycle mine, Cycle theirs) {
      same = same && std::max(mine, now) - now == std::max(theirs, then) - then;
    });
    return same;
  }

  void postpone(Cycle cycles) {
    pair_times(*this, *this, [cycles](Cycle& time, Cycle /*same*/) { time += cycles; });
    ready_[0] = 0;
  }

 private:
  template <typename Self, typename Visit>
  static void pair_times(Self& self, const Scoreboard& other, Visit visit) {
    visit(self.stage_free_at_, other.stage_free_at_);
    visit(self.line_arrives_at_, other.line_arrives_at_);
    for (unsigned i = 0; i < self.ready_.size(); ++i) visit(self.ready_[i], other.ready_[i]);
    for (unsigned age = 0; age < SlotTimes::kMaxDepth; ++age) {
      visit(self.retire_queue_.from_newest(age), other.retire_queue_.from_newest(age));
      visit(self.loads_.from_newest(age), other.loads_.from_newest(age));
    }
  }

  Cycle stage_free_at_ = 0;
  Cycle line_arrives_at_ = 0;
  std::array<Cycle, 64> ready_{};
  SlotTimes retire_queue_;
  SlotTimes loads_;
};

}  // namespace tensim::riscv
