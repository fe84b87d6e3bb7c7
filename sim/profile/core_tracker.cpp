#include "sim/profile/core_tracker.hpp"

#include "models/isa/memory_map.hpp"
#include "models/riscv/bus_access.hpp"

namespace tensim::profile {
namespace {

// A turn of up to half as many instructions and stalls is sure to be seen whole.
constexpr size_t kMostHeldSteps = 96;
// A CSR goes by an address that nothing else has.
constexpr uint32_t kCsrAddresses = 0xFFFFF000;

PartState state_at(const riscv::BusAccess& access, StallReason reason, uint32_t address = 0) {
  return {reason, access.core, access.pc, access.caller, address};
}

}  // namespace

void CoreTracker::on(const event::CoreExecute& event, Cycle now) {
  const riscv::Decoded& instruction = event.instruction;
  stall_.reason = StallReason::none;
  if (instruction.op == riscv::Op::jal && instruction.immediate == 0) {
    release_held_steps();
    return wait_from(now, state_at(event.access, StallReason::finished));
  }
  CoreStep step{now,
                state_at(event.access, StallReason::none),
                kind_of(instruction, event.access.address),
                event.then,
                event.access.address,
                instruction};
  if (step.kind == CoreStep::Kind::read) {
    if (instruction.format != riscv::Format::load)
      step.address = kCsrAddresses | instruction.word >> 20;
    return read(step);
  }
  if (step.kind == CoreStep::Kind::effect) release_held_steps();
  hold(step);
}

void CoreTracker::read(const CoreStep& step) {
  if (std::exchange(resuming_, false)) held_.clear();
  const auto earlier = std::ranges::find_if(held_, [&](const CoreStep& held) {
    return held.kind == step.kind && held.address == step.address && held.state == step.state;
  });
  if (earlier != held_.end()) {
    if (const CoreStep* polled = polled_by({earlier, held_.end()})) {
      const Cycle since = earlier->at;
      PartState state = polled->state;
      state.reason = poll_reason(polled->address);
      state.address = polled->address;
      release(earlier - held_.begin());
      wait_from(since, state);
    }
  }
  // A zone starts or ends at a reading of the clock, and needs the accounts up to there.
  if (earlier != held_.end() || step.address == map::kWallClockLow ||
      held_.size() >= kMostHeldSteps) {
    release_held_steps();
  }
  held_.push_back(step);
}

void CoreTracker::hold(const CoreStep& step) {
  if (held_.size() >= kMostHeldSteps) release_held_steps();
  if (held_.empty() && !resuming_) return commit(step);
  held_.push_back(step);
}

void CoreTracker::release(size_t steps) {
  resuming_ = false;
  for (size_t index = 0; index < steps; ++index) commit(held_[index]);
  held_.clear();
}

void CoreTracker::commit(const CoreStep& step) {
  waiting_ = false;
  if (step.kind == CoreStep::Kind::stall) return states_.then(step.at, step.state);
  states_.work(step.at, 1, step.state);
  if (step.then == StallReason::none) return;
  PartState next = step.state;
  next.reason = step.then;
  states_.then(step.at, next);
}

void CoreTracker::wait_from(Cycle at, const PartState& state) {
  states_.then(at, state);
  waiting_ = true;
}

void CoreTracker::on(const event::CoreStall& event, Cycle now) {
  const bool at_address = !is_within_core(event.reason) && event.reason != StallReason::finished &&
                          event.reason != StallReason::store_queue;
  const PartState stall =
      state_at(event.access, event.reason, at_address ? event.access.address : 0);
  if (std::exchange(stall_, stall) != stall) enter_stall(now);
}

void CoreTracker::on(const event::StoreOffered& event, Cycle now) {
  store_refusal_ = event.refusal;
  refused_address_ = event.access.address;
  if (stall_.reason == StallReason::store_queue) enter_stall(now);
}

// A store queue that cannot move is only the messenger.
void CoreTracker::enter_stall(Cycle now) {
  PartState state = stall_;
  if (state.reason == StallReason::store_queue && store_refusal_ != StallReason::none) {
    state.reason = store_refusal_;
    state.address = refused_address_;
  }
  if (!is_within_core(state.reason)) release_held_steps();
  hold({now, state});
}

// The core has proof of a loop, which may be one that polled_by() does not recognise.
void CoreTracker::on(const event::CoreParked& event, Cycle now) {
  if (waiting_) return release(0);
  release_held_steps();
  const uint32_t address = event.access.address;
  wait_from(now, event.polls ? state_at(event.access, poll_reason(address), address)
                             : state_at(event.access, StallReason::finished));
}

void CoreTracker::on(const event::CoreReset& event, Cycle now) {
  release_held_steps();
  stall_.reason = store_refusal_ = StallReason::none;
  commit({now, {event.held ? StallReason::reset : StallReason::instruction_cache}});
}

Cycle CoreTracker::catch_up(Cycle now) {
  const Cycle known_until = held_.empty() ? now : std::min(now, held_.front().at);
  states_.deliver_before(known_until);
  return known_until;
}

}  // namespace tensim::profile
