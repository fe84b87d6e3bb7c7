#include "models/tensix/frontend/wait_gate.hpp"

#include <fmt/format.h>

#include "models/tensix/frontend/thread_status.hpp"
#include "models/tensix/frontend/wait_conditions.hpp"

namespace tensim {

using isa::Opcode;
using isa::Unit;

using namespace waiting;

WaitGate::WaitGate(const sc_core::sc_module_name& name, unsigned thread, uint32_t release_lag,
                   Generation chip)
    : sc_module(name),
      thread_(thread),
      release_lag_(release_lag),
      unit_by_opcode_(isa::units_by_opcode(chip)) {}

void WaitGate::end_of_elaboration() {
  const auto connect = [this](Unit unit, auto& port) {
    units_[static_cast<size_t>(unit)] = port[0];
  };
  connect(Unit::misc, misc);
  connect(Unit::sync, sync);
  connect(Unit::config, config);
  connect(Unit::scalar, scalar);
  connect(Unit::unpacker, unpacker0);
  connect(Unit::matrix, matrix);
  connect(Unit::packer, packer);
  connect(Unit::vector, vector);
  connect(Unit::mover, mover);
}

Stall WaitGate::review_latched_wait(Cycle now, NodeObserver* observer) {
  if (latched_until_ == kNever) {
    latched_stall_ = check_conditions(now);
    if (latched_stall_) return latched_stall_;
    latched_until_ = now + release_lag_;
    if (observer != nullptr) observer->on(event::WaitMet{latched_});
  }
  latched_stall_ = now < latched_until_ ? Stall{StallReason::wait_release} : Stall{};
  return latched_stall_;
}

Stall WaitGate::check_conditions(Cycle now) {
  if (latched_.opcode() == Opcode::STREAMWAIT) return sync->check_stream(latched_, now);
  const uint32_t conditions = conditions_of(latched_);
  if (conditions == 0) return sync->check({latched_.word});
  Stall stall;
  for_each_condition(conditions, latched_.chip, [&](unsigned condition, unsigned index) {
    if (stall) return;
    stall = condition == kPackerDone ? packer->packer_drained(index, thread_)
                                     : check_condition(condition, now);
  });
  return stall;
}

Stall WaitGate::check_condition(unsigned condition, Cycle now) {
  switch (condition) {
    case kScalarDone: return scalar->drained(thread_, now);
    case kUnpacker0Done: return unpacker0->drained(thread_, now);
    case kUnpacker1Done: return unpacker1->drained(thread_, now);
    case kPackerDone: return packer->drained(thread_, now);
    case kMatrixDone: return matrix->drained(thread_, now);
    case kSrcaFree: return srca->owned_by(SrcSide::unpacker, SrcSide::unpacker);
    case kSrcbFree: return srcb->owned_by(SrcSide::unpacker, SrcSide::unpacker);
    case kSrcaValid: return srca->owned_by(SrcSide::matrix, SrcSide::matrix);
    case kSrcbValid: return srcb->owned_by(SrcSide::matrix, SrcSide::matrix);
    case kCoreStoresLanded: return config->stores_landed(trisc_of(thread_));
    case kConfigDone:
      for (unsigned any_thread = 0; any_thread < kThreads; ++any_thread) {
        if (const Stall stall = config->drained(any_thread, now)) return stall;
      }
      return {};
    case kMoverDone: return mover->drained(thread_, now);
    case kVectorDone: return vector->drained(thread_, now);
    default: return {};
  }
}

void WaitGate::throw_no_unit_takes(Unit unit) {
  throw_undefined(unit == Unit::frontend
                      ? "an instruction for the front end got past the stage that handles it"
                      : "no Tensix instruction has this opcode");
}

Stall WaitGate::backend_drained(Cycle now) {
  if (now < thread_free_at_) return {StallReason::previous_instruction};
  for (const unsigned unit : {kScalarDone, kUnpacker0Done, kUnpacker1Done, kPackerDone, kMatrixDone,
                              kVectorDone, kMoverDone}) {
    if (const Stall stall = check_condition(unit, now)) return stall;
  }
  return config->drained(thread_, now);
}

Stall WaitGate::registers_written(Cycle now) {
  if (const Stall stall = scalar->drained(thread_, now)) return stall;
  return config->drained(thread_, now);
}

uint32_t WaitGate::backend_status(Cycle now) {
  uint32_t status = latched_stall_ ? thread_status::bits_of(Unit::sync) : 0;
  const auto add = [&](Unit unit, auto& port) {
    if (port->drained(thread_, now)) status |= thread_status::bits_of(unit);
  };
  add(Unit::scalar, scalar);
  add(Unit::mover, mover);
  add(Unit::unpacker, unpacker0);
  add(Unit::unpacker, unpacker1);
  add(Unit::packer, packer);
  add(Unit::config, config);
  add(Unit::vector, vector);
  add(Unit::matrix, matrix);
  return status;
}

const Instruction& WaitGate::cause_of(const Stall& stall, const Instruction& instruction) const {
  const bool latched = stall.reason == latched_stall_.reason &&
                       blocks(instruction, isa::unit_of(instruction.word, instruction.chip));
  return latched ? latched_ : instruction;
}

void WaitGate::explain(const Instruction& instruction, Wait& wait) const {
  wait.what = fmt::format("waits for {}", describe(wait.reason));
  if (wait.reason == StallReason::mutex) return sync->explain(instruction, wait);
  if (!latched_stall_ || !blocks(instruction, isa::unit_of(instruction.word, instruction.chip)))
    return;
  if (wait.reason == StallReason::semaphore || wait.reason == StallReason::stream)
    sync->explain(latched_, wait);
  wait.behind = latched_.site(wait.site.cycle);
  const Opcode opcode = latched_.opcode();
  wait.what += fmt::format(", behind the {} at pc {:#x}",
                           opcode == Opcode::SEMWAIT     ? "SEMWAIT"
                           : opcode == Opcode::STALLWAIT ? "STALLWAIT"
                                                         : "STREAMWAIT",
                           latched_.pc);
}

}  // namespace tensim
