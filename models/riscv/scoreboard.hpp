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

  explicit SlotTimes(unsigned depth = 1) : depth_(depth) {}
  Cycle oldest() const { return from_newest(depth_ - 1); }
  Cycle from_newest(unsigned age) const { return times_[(taken_ - 1 - age) % kMaxDepth]; }
  Cycle& from_newest(unsigned age) { return times_[(taken_ - 1 - age) % kMaxDepth]; }
  void take(Cycle until) { times_[taken_++ % kMaxDepth] = until; }

 private:
  unsigned depth_;
  unsigned taken_ = 0;
  std::array<Cycle, kMaxDepth> times_{};
};

// When the next instruction can enter a core's execute stage. Instructions issue in order, finish
// in any order, and retire in order, one a cycle.
class Scoreboard {
 public:
  // The times as they once were. Most often nothing outlasts the execute stage, and then the others
  // are left out: no instruction can wait for them.
  struct Delays {
    Cycle stage_free_at = 0;
    bool idle = true;
    Cycle line_arrives_at = 0;
    SlotTimes retire_queue;
    SlotTimes loads;
    std::array<Cycle, 64> ready{};
  };

  explicit Scoreboard(const RiscvParameters& parameters)
      : retire_queue_(parameters.retire_queue_depth), loads_(parameters.loads_in_flight) {}

  // kNever if it depends on a load that has no answer yet.
  Cycle issue_cycle(const Decoded& next) const {
    return std::max(std::max(std::max(ready_[next.rs1], ready_[next.rs2]),
                             std::max(ready_[next.rs3], retire_queue_.oldest())),
                    stage_free_at_);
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

  void note_delays(Delays& delays) const {
    delays.stage_free_at = stage_free_at_;
    delays.idle = is_idle();
    if (delays.idle) return;
    delays.line_arrives_at = line_arrives_at_;
    delays.retire_queue = retire_queue_;
    delays.loads = loads_;
    delays.ready = ready_;
  }

  void go_back_to(const Delays& delays) {
    stage_free_at_ = delays.stage_free_at;
    if (delays.idle) return for_each_time([](Cycle& time) { time = 0; });
    line_arrives_at_ = delays.line_arrives_at;
    retire_queue_ = delays.retire_queue;
    loads_ = delays.loads;
    ready_ = delays.ready;
  }

  // Whether this, seen from `now`, leaves the same delays as `earlier` did from `then`.
  bool repeats(const Delays& earlier, Cycle then, Cycle now) const {
    if (stage_free_at_ - now != earlier.stage_free_at - then || is_idle() != earlier.idle)
      return false;
    if (earlier.idle) return true;
    const auto same = [&](Cycle mine, Cycle theirs) {
      return std::max(mine, stage_free_at_) - now == std::max(theirs, earlier.stage_free_at) - then;
    };
    for (unsigned age = 0; age < SlotTimes::kMaxDepth; ++age) {
      if (!same(retire_queue_.from_newest(age), earlier.retire_queue.from_newest(age)) ||
          !same(loads_.from_newest(age), earlier.loads.from_newest(age))) {
        return false;
      }
    }
    return same(line_arrives_at_, earlier.line_arrives_at) &&
           std::ranges::equal(ready_, earlier.ready, same);
  }

  void postpone(Cycle cycles) {
    if (!is_idle()) for_each_time([cycles](Cycle& time) { time += cycles; });
    stage_free_at_ += cycles;
    ready_[0] = 0;
  }

 private:
  // No result or slot comes later than its instruction retires.
  bool is_idle() const { return all_retired_at() <= stage_free_at_; }

  template <typename Visit>
  void for_each_time(Visit visit) {
    visit(line_arrives_at_);
    for (Cycle& time : ready_) visit(time);
    for (unsigned age = 0; age < SlotTimes::kMaxDepth; ++age) {
      visit(retire_queue_.from_newest(age));
      visit(loads_.from_newest(age));
    }
  }

  Cycle stage_free_at_ = 0;
  Cycle line_arrives_at_ = 0;
  SlotTimes retire_queue_;
  SlotTimes loads_;
  std::array<Cycle, 64> ready_{};
};

}  // namespace tensim::riscv
