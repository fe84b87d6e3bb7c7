// The agents of one tile and their clocks: what every rule works from. A DRAM channel has one too,
// whose agents never act.
#pragma once

#include "models/chip/floorplan.hpp"
#include "models/common/stepping.hpp"
#include "models/observe/events.hpp"
#include "models/riscv/bus_access.hpp"
#include "sim/check/core_order.hpp"
#include "sim/check/finding_log.hpp"
#include "sim/check/thread_order.hpp"

namespace tensim::check {

// The host is one agent for the whole chip. Its writes count as ordered before all that follows.
class HostOrder {
 public:
  const Clock& clock() const { return clock_; }
  Clock& learning() {
    shared_.reset();
    return clock_;
  }
  const Ref<const SharedClock>& shared() {
    if (!shared_) shared_ = share(clock_);
    return shared_;
  }

 private:
  Clock clock_{kHost};
  Ref<const SharedClock> shared_;
};

class NodeOrder {
 public:
  NodeOrder(NodeId id, const Floorplan& floorplan, const Agenda& agenda, HostOrder& host);

  Cycle now() const { return agenda_.now(); }
  bool on_wormhole() const { return chip == Generation::wormhole; }
  CoreOrder& core(CoreId core) { return cores_[index_of(core)]; }
  ThreadOrder& thread(unsigned thread) { return threads_[thread]; }

  Act load(const riscv::BusAccess& access, CoreLane region);
  Act store(const riscv::BusAccess& access, CoreLane region);
  // An instruction that finishes in `unit`, with the thread's present clock.
  Act at_gate(const Instruction& instruction, ThreadLane unit = ThreadLane::issued) {
    ThreadOrder& order = threads_[instruction.thread];
    order.reach(instruction);
    return {touch_of(instruction, unit, order.time_of(instruction)), order.clock()};
  }
  // For a MOP or a REPLAY, which never issues. It has no place in any clock.
  Touch at_push(const Instruction& instruction) const {
    return touch_of(instruction, ThreadLane::issued, instruction.push_number);
  }
  // What its unit does for it, then or later.
  Act in_unit(const Instruction& instruction) {
    ThreadOrder& order = threads_[instruction.thread];
    order.reach(instruction);
    const ThreadLane unit = unit_of(instruction);
    const Time time = order.time_of(instruction);
    return {touch_of(instruction, unit, time), clock_in_unit(order, unit, time)};
  }
  // The lane in which it finishes.
  ThreadLane unit_of(const Instruction& instruction) const {
    const ThreadLane unit = lanes_[instruction.word >> 24];
    return unit == ThreadLane::unpacker0 ? unpacker_lane(isa::UNPACR{instruction.word}.unpacker())
                                         : unit;
  }
  Touch touch_by(Actor actor) const { return {.cycle = now(), .actor = actor, .node = id}; }

  // An unpacker works in order, and waits for banks by itself, so it is an agent of its own.
  Clock& unpacker(unsigned index) { return unpackers_[index]; }
  // Teaches `clock` that a thread's first `time` instructions have left a unit.
  void drain(Clock& clock, unsigned thread, ThreadLane unit, Time time);
  // The same for STALLWAIT's conditions, in the numbering of its chip.
  void drain_for(Clock& clock, const Instruction& wait, uint32_t conditions);
  // tensix_sync.
  void synchronise(CoreId core, unsigned thread);
  // Whether one instruction can issue in the cycle after another. RISC-V code between them makes no
  // gap, since the FIFO can fill up, unless it waits for the thread.
  bool follows_directly(const Touch& first, const Touch& second) const {
    return first.by_instruction() && first.same_agent(second) && second.time == first.time + 1 &&
           idle_after_[first.thread()] != first.time;
  }
  // Whether its core has waited for the thread, and has given it nothing since.
  bool has_finished(unsigned thread) const {
    return idle_after_[thread] == threads_[thread].issued() && !threads_[thread].has_pushes();
  }
  void note_issue(const Instruction& instruction, ThreadLane unit);

  const NodeId id;
  const Generation chip;
  const bool has_cores;
  HostOrder& host;
  FindingLog log;
  // Whether stream registers count pages here, which tells a circular buffer's race from others.
  bool has_circular_buffers = false;
  Cycle launched_at = 0;  // When the TRISCs were last released, all having been in reset.

 private:
  Touch touch_of(const Instruction& instruction, ThreadLane unit, Time time) const {
    return {time,
            now(),
            Actor::instruction,
            false,
            instruction.pc,
            instruction.caller,
            instruction.word,
            id,
            lane_of(instruction.thread, unit),
            instruction.core};
  }
  const Clock& clock_in_unit(const ThreadOrder& thread, ThreadLane unit, Time time) const;

  const Agenda& agenda_;
  std::array<ThreadLane, 256> lanes_{};  // By opcode.
  std::vector<CoreOrder> cores_;
  std::vector<ThreadOrder> threads_;
  std::array<Clock, 2> unpackers_;
  std::array<Time, kThreads> idle_after_{};
  std::array<std::array<bool, 2>, kThreads> uses_unpacker_{};
  // Wormhole's four packers share a lane. Each one's first instruction since a wait for it.
  std::array<std::array<Time, 4>, kThreads> first_unawaited_{};
};

}  // namespace tensim::check
