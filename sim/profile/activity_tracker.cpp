#include "sim/profile/activity_tracker.hpp"

#include "models/isa/memory_map.hpp"
#include "models/riscv/bus_access.hpp"
#include "models/tensix/instruction.hpp"

namespace tensim::profile {
namespace {

PartState state_of(const Instruction* instruction, StallReason reason) {
  if (instruction == nullptr || reason == StallReason::idle) return {reason};
  PartState state{reason, instruction->core, instruction->pc, instruction->caller};
  if (reason == StallReason::semaphore) {
    state.address =
        map::kSemaphores + 4 * std::countr_zero(isa::SEMWAIT{instruction->word}.semaphores());
  }
  return state;
}

// Only the units that data flows through.
std::optional<Part> unit_for(const Instruction& instruction) {
  switch (isa::unit_of(instruction.word, instruction.chip)) {
    case isa::Unit::unpacker: return unpacker_part(isa::UNPACR{instruction.word}.unpacker());
    case isa::Unit::matrix: return Part::matrix;
    case isa::Unit::vector: return Part::vector;
    case isa::Unit::packer: return Part::packer;
    default: return std::nullopt;
  }
}

}  // namespace

ActivityTracker::ActivityTracker(const Agenda& agenda) : agenda_(agenda) {
  times_parts = true;
  ChangeListener& listener = *this;
  for (unsigned index = 0; index < kCores; ++index)
    cores_.emplace_back(static_cast<CoreId>(index), listener);
  for (unsigned index = kCores; index < kParts; ++index)
    others_.emplace_back(static_cast<Part>(index), listener);
}

void ActivityTracker::on(const event::Activity& event) {
  const Part part = event.part;
  if (event.busy != 0)
    states_of(part).work(now(), event.busy, state_of(event.instruction, StallReason::none));
  const PartState then = state_of(event.instruction, event.then);
  if (is_unit(part)) {
    own_states_[index_of(part)] = then;
    return update_unit(part);
  }
  states_of(part).then(now(), then);
  const unsigned thread = index_of(part) - index_of(Part::thread0);
  if (event.held != nullptr) {
    set_demand(thread, {unit_for(*event.held), then});
  } else if (demands_[thread].unit) {
    set_demand(thread, {});
  }
}

void ActivityTracker::set_demand(unsigned thread, const Demand& demand) {
  if (demands_[thread] == demand) return;
  const std::optional<Part> earlier = std::exchange(demands_[thread], demand).unit;
  if (earlier && earlier != demand.unit) update_unit(*earlier);
  if (demand.unit) update_unit(*demand.unit);
}

// A unit with nothing to do is stalled for whatever keeps its next instruction at a gate.
void ActivityTracker::update_unit(Part unit) {
  const PartState* state = &own_states_[index_of(unit)];
  for (const Demand& demand : demands_) {
    if (demand.unit == unit && state->reason == StallReason::idle) state = &demand.stall;
  }
  states_of(unit).then(now(), *state);
}

void ActivityTracker::on(const event::CoreReset& event) {
  cores_[index_of(event.core)].on(event, now());
}

void ActivityTracker::on(const event::CoreExecute& event) {
  cores_[index_of(event.access.core)].on(event, now());
}

void ActivityTracker::on(const event::CoreStall& event) {
  cores_[index_of(event.access.core)].on(event, now());
}

void ActivityTracker::on(const event::StoreOffered& event) {
  cores_[index_of(event.access.core)].on(event, now());
}

void ActivityTracker::on(const event::CoreParked& event) {
  cores_[index_of(event.access.core)].on(event, now());
}

void ActivityTracker::on(const event::CoreUnparked& event) {
  cores_[index_of(event.core)].unpark();
}

Cycle ActivityTracker::catch_up(Cycle now) {
  Cycle known_until = now;
  for (CoreTracker& core : cores_) known_until = std::min(known_until, core.catch_up(now));
  for (StateSequence& states : others_) states.deliver_before(now);
  return known_until;
}

void ActivityTracker::flush(Cycle now) {
  for (CoreTracker& core : cores_) core.release_held_steps();
  catch_up(now);
}

}  // namespace tensim::profile
