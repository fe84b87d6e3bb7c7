#pragma once

#include <algorithm>
#include <bit>

#include "models/chip/chip_description.hpp"
#include "models/common/types.hpp"
#include "models/riscv/brief_delays.hpp"
#include "models/riscv/decoder.hpp"

namespace tensim::riscv {

// The times at which the entries of a queue come free, oldest first.
class SlotTimes {
 public:
  static constexpr unsigned kMaxDepth = 16;

  explicit SlotTimes(unsigned depth = 1) : depth_(depth) {}
  unsigned depth() const { return depth_; }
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
  // What every instruction changes.
  struct Head {
    Cycle stage_free_at = 0;
    Cycle all_retired_at = 0;
    uint64_t late_registers = 0;  // At least those whose result comes after the stage is free.
  };
  Head head;

  // The scoreboard as it once was, without the times that could no longer delay anything.
  struct Delays {
    Head head;
    bool idle = true;
    bool crowded = false;
    Cycle line_arrives_at = 0;
    SlotTimes loads;
    std::array<Cycle, 64> ready{};  // Of the late registers, lowest first.
    SlotTimes retire_queue;
  };

  explicit Scoreboard(const RiscvParameters& parameters)
      : loads_(parameters.loads_in_flight), retire_queue_(parameters.retire_queue_depth) {}

  // kNever if it depends on a load that has no answer yet.
  Cycle issue_cycle(const Decoded& next) const {
    return std::max(std::max(operands_ready_at(next), ready_at(next.rs3)),
                    later_of(retire_slot_at_, stage_free_at()));
  }
  Cycle operands_ready_at(const Decoded& next) const {
    return std::max(ready_at(next.rs1), ready_at(next.rs2));
  }
  // Whether an instruction that names no register can issue once the stage is free.
  bool has_retire_slot(Cycle now) const { return now >= retire_slot_at_; }
  Cycle ready_at(unsigned number) const { return ready_[number]; }
  Cycle stage_free_at() const { return head.stage_free_at; }
  Cycle all_retired_at() const { return head.all_retired_at; }
  // When an instruction that waits for all others retires.
  Cycle serialised_at(Cycle now, const RiscvParameters& parameters) const {
    return later_of(now, head.all_retired_at) + parameters.serialising_cycles;
  }
  void hold_until(Cycle cycle) { head.stage_free_at = cycle; }

  // `result_at` is kNever for a load that its target keeps waiting.
  void issue(unsigned rd, Cycle result_at, Cycle stage_free_at) {
    ready_[rd] = result_at;
    ready_[0] = 0;
    if (result_at > stage_free_at) head.late_registers |= uint64_t{1} << rd;
    head.stage_free_at = stage_free_at;
    if (head.all_retired_at != kNever)
      head.all_retired_at = std::max(result_at, head.all_retired_at + 1);
    if (head.all_retired_at >= stage_free_at + retire_queue_.depth())
      crowded_for_ = retire_queue_.depth();
    if (crowded_for_ != 0) [[unlikely]]
      take_retire_slot();
  }

  // An instruction that takes no more cycles than the retire queue has entries cannot fill it, so
  // the queue is followed only for a while after a longer one. At other times, such brief
  // instructions change nothing but the head and their result's time.
  bool is_crowded() const { return crowded_for_ != 0 || retire_slot_at_ > head.stage_free_at; }
  // Only while it is not crowded. The second may also go back to what the first gave.
  BriefDelays brief_delays() const;
  void resume(const BriefDelays& delays, Cycle stage_free_at);

  // The waiting load has its answer. Returns false if a later instruction has overwritten `rd`.
  bool complete_waiting_load(unsigned rd, Cycle result_at);

  // Loads from outside local RAM share a few slots.
  Cycle load_slot_at() const { return loads_.oldest(); }
  // Returns the cycle of its result.
  Cycle book_load(Cycle now, uint32_t latency) {
    loads_.take(now + latency - 1);
    return now + latency;
  }
  // A hit in the data cache cannot overtake the last miss, whose line it may be in.
  Cycle book_l1_load(bool hit, Cycle now, const RiscvParameters& parameters) {
    if (hit) return std::max(now + parameters.load_latency_local, line_arrives_at_);
    return line_arrives_at_ = book_load(now, parameters.load_latency_l1);
  }

  void note_delays(Delays& delays);
  // Whether this, seen from `now`, leaves the same delays as `earlier` did from `then`.
  bool repeats(const Delays& earlier, Cycle then, Cycle now);
  void postpone(Cycle cycles);
  void list_state(ControlState& state);

 private:
  // No result or slot comes later than its instruction retires.
  bool is_idle() const { return head.all_retired_at <= head.stage_free_at; }
  void take_retire_slot();
  void drop_registers_that_are_ready();

  Cycle retire_slot_at_ = 0;
  Cycle line_arrives_at_ = 0;
  unsigned crowded_for_ = 0;  // Instructions.
  std::array<Cycle, 64> ready_{};
  SlotTimes loads_;
  SlotTimes retire_queue_;
};

}  // namespace tensim::riscv
