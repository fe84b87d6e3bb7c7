#include "sim/check/node_order.hpp"

#include "models/common/bits.hpp"
#include "models/tensix/frontend/wait_conditions.hpp"

namespace tensim::check {

namespace {

ThreadLane lane_of_unit(isa::Unit unit) {
  switch (unit) {
    case isa::Unit::scalar: return ThreadLane::scalar;
    case isa::Unit::unpacker: return ThreadLane::unpacker0;
    case isa::Unit::packer: return ThreadLane::packer;
    case isa::Unit::matrix: return ThreadLane::matrix;
    case isa::Unit::vector: return ThreadLane::vector;
    default: return ThreadLane::issued;
  }
}

}  // namespace

NodeOrder::NodeOrder(NodeId id, const Floorplan& floorplan, const Agenda& agenda, HostOrder& host)
    : id(id),
      chip(floorplan.generation()),
      has_cores(floorplan.has_cores(floorplan.place_of(id))),
      host(host),
      log(chip, floorplan.columns()),
      agenda_(agenda),
      unpackers_{Clock(id), Clock(id)} {
  for (unsigned core = 0; core < kCores; ++core) cores_.emplace_back(id, static_cast<CoreId>(core));
  for (unsigned thread = 0; thread < kThreads; ++thread) threads_.emplace_back(id, thread);
  for (uint32_t opcode = 0; opcode < lanes_.size(); ++opcode)
    lanes_[opcode] = lane_of_unit(isa::unit_of(opcode << 24, chip));
}

Act NodeOrder::load(const riscv::BusAccess& access, CoreLane region) {
  CoreOrder& order = core(access.core);
  order.note_load(access.address, access.bytes, region);
  return {{order.load_time(), now(), Actor::load, false, access.pc, access.caller, access.address,
           id, lane_of(access.core), access.core},
          order.clock()};
}

Act NodeOrder::store(const riscv::BusAccess& access, CoreLane region) {
  CoreOrder& order = core(access.core);
  return {{order.note_store(access.address, access.bytes, region), now(), Actor::store, false,
           access.pc, access.caller, access.address, id, lane_of(access.core, region), access.core},
          order.clock()};
}

const Clock& NodeOrder::clock_in_unit(const ThreadOrder& thread, ThreadLane unit, Time time) const {
  switch (unit) {
    case ThreadLane::unpacker0: return unpackers_[0];
    case ThreadLane::unpacker1: return unpackers_[1];
    case ThreadLane::scalar:
    case ThreadLane::packer: return thread.clock_at_issue(unit, time);
    default: return thread.clock();
  }
}

void NodeOrder::note_issue(const Instruction& instruction, ThreadLane unit) {
  ThreadOrder& order = threads_[instruction.thread];
  switch (unit) {
    case ThreadLane::unpacker0:
    case ThreadLane::unpacker1:
      uses_unpacker_[instruction.thread][unit == ThreadLane::unpacker1] = true;
      return order.remember_clock(unit);
    case ThreadLane::packer: {
      const uint32_t named =
          on_wormhole() ? std::max(isa::wormhole::PACR{instruction.word}.packers(), 1U) : 1;
      for (unsigned index = 0; Time & first : first_unawaited_[instruction.thread]) {
        if (bit(named, index++) && first == 0) first = order.issued();
      }
      return order.remember_clock(unit);
    }
    case ThreadLane::scalar:
      if (instruction.opcode() != isa::Opcode::SETDMAREG) order.remember_clock(unit);
      return;
    default: return;
  }
}

void NodeOrder::drain(Clock& clock, unsigned thread, ThreadLane unit, Time time) {
  clock.raise(lane_of(thread, unit), time);
  for (unsigned index = 0; index < unpackers_.size(); ++index) {
    if (unit == unpacker_lane(index) && uses_unpacker_[thread][index])
      clock.join(unpackers_[index]);
  }
}

void NodeOrder::drain_for(Clock& clock, const Instruction& wait, uint32_t conditions) {
  const unsigned thread = wait.thread;
  const Time time = threads_[thread].time_of(wait);
  waiting::for_each_condition(conditions, chip, [&](unsigned condition, unsigned packer) {
    switch (condition) {
      case waiting::kScalarDone: return drain(clock, thread, ThreadLane::scalar, time);
      case waiting::kUnpacker0Done: return drain(clock, thread, ThreadLane::unpacker0, time);
      case waiting::kUnpacker1Done: return drain(clock, thread, ThreadLane::unpacker1, time);
      case waiting::kMatrixDone: return drain(clock, thread, ThreadLane::matrix, time);
      case waiting::kVectorDone: return drain(clock, thread, ThreadLane::vector, time);
      case waiting::kPackerDone: {
        first_unawaited_[thread][packer] = 0;
        Time drained = time;
        for (const Time first : first_unawaited_[thread]) {
          if (first != 0) drained = std::min(drained, first - 1);
        }
        return drain(clock, thread, ThreadLane::packer, drained);
      }
      case waiting::kCoreStoresLanded: {
        const CoreId trisc = trisc_of(thread);
        return clock.raise(lane_of(trisc, CoreLane::registers),
                           threads_[thread].clock()[lane_of(trisc)]);
      }
      default: return;
    }
  });
}

void NodeOrder::synchronise(CoreId core, unsigned thread) {
  const ThreadOrder& order = threads_[thread];
  Clock idle = order.clock();
  for (unsigned unit = 0; unit < kLanesPerThread; ++unit)
    drain(idle, thread, static_cast<ThreadLane>(unit), order.issued());
  first_unawaited_[thread] = {};
  idle_after_[thread] = order.issued();
  this->core(core).learning().join(idle);
}

}  // namespace tensim::check
