#pragma once

#include <optional>

#include "models/tensix/config/config_unit.hpp"
#include "models/tensix/frontend/wait_conditions.hpp"
#include "models/tensix/math/src_registers.hpp"
#include "models/tensix/pack/packers.hpp"
#include "models/tensix/sync/sync_unit.hpp"

namespace tensim {

// The last stage of a thread's front end: it holds the oldest instruction until its unit accepts
// it and no latched STALLWAIT, SEMWAIT or STREAMWAIT blocks it.
class WaitGate final : public sc_core::sc_module {
 public:
  sc_core::sc_port<ExecutionUnitIf> misc{"misc"};
  sc_core::sc_port<SyncUnitIf> sync{"sync"};
  sc_core::sc_port<ConfigUnitIf> config{"config"};
  sc_core::sc_port<ExecutionUnitIf> scalar{"scalar"};
  sc_core::sc_port<ExecutionUnitIf> unpacker0{"unpacker0"};
  sc_core::sc_port<ExecutionUnitIf> unpacker1{"unpacker1"};
  sc_core::sc_port<ExecutionUnitIf> matrix{"matrix"};
  sc_core::sc_port<ExecutionUnitIf> vector{"vector"};
  sc_core::sc_port<PackersIf> packer{"packer"};
  sc_core::sc_port<ExecutionUnitIf> mover{"mover"};
  SrcPort srca{"srca"};
  SrcPort srcb{"srcb"};

  WaitGate(const sc_core::sc_module_name& name, unsigned thread, uint32_t release_lag,
           Generation chip);

  bool has_latched_wait() const { return latched_stall_ || latched_until_ == kNever; }
  // Call first in each cycle, if there is one. The latched wait is forgotten as soon as its
  // conditions all hold, whether or not an instruction is there to be blocked. Stalls while it
  // remains.
  Stall review_latched_wait(Cycle now, NodeObserver* observer);
  [[gnu::always_inline]] Stall try_issue(const Instruction& instruction, Cycle now) {
    if (rarely(now < thread_free_at_)) return {StallReason::previous_instruction};
    const isa::Unit unit = unit_by_opcode_[instruction.word >> 24];
    if (latched_stall_ && blocks(instruction, unit)) return latched_stall_;
    const Admission admission =
        on_behalf_of(instruction, now, [&] { return offer(instruction, unit, now); });
    if (const Stall stall = admission.stall()) return stall;
    thread_free_at_ = now + admission.thread_cycles();
    if (rarely(unit == isa::Unit::sync) && waiting::is_wait(instruction.opcode())) {
      latched_ = instruction;
      latched_until_ = kNever;
    }
    return {};
  }
  // Stalls while any unit has work of this thread.
  Stall backend_drained(Cycle now);
  // Stalls while an instruction of this thread has yet to write a GPR or the configuration.
  Stall registers_written(Cycle now);
  // The units with work of this thread, as thread_status.hpp numbers them.
  uint32_t backend_status(Cycle now);
  // The latched wait if that is what has just refused `instruction`, and otherwise that itself.
  const Instruction& cause_of(const Stall& stall, const Instruction& instruction) const;
  // Fills in what `instruction`, last refused for the wait's reason, waits for.
  void explain(const Instruction& instruction, Wait& wait) const;
  void list_state(ControlState& state);

 private:
  void end_of_elaboration() override;
  Stall check_conditions(Cycle now);
  Stall check_condition(unsigned condition, Cycle now);
  bool blocks(const Instruction& instruction, isa::Unit unit) const {
    return waiting::blocks(latched_.word, instruction.opcode(), unit);
  }
  // The busiest units have calls of their own, which the host predicts better.
  [[gnu::always_inline]] Admission offer(const Instruction& instruction, isa::Unit unit,
                                         Cycle now) {
    if (unit == isa::Unit::vector) return offer_to<isa::Unit::vector>(instruction, now);
    if (unit == isa::Unit::matrix) return offer_to<isa::Unit::matrix>(instruction, now);
    if (unit == isa::Unit::packer) return offer_to<isa::Unit::packer>(instruction, now);
    return unit_for(instruction, unit).try_issue(instruction, now);
  }
  template <isa::Unit kUnit>
  [[gnu::always_inline]] Admission offer_to(const Instruction& instruction, Cycle now) {
    return units_[static_cast<size_t>(kUnit)]->try_issue(instruction, now);
  }
  ExecutionUnitIf& unit_for(const Instruction& instruction, isa::Unit unit) {
    if (unit == isa::Unit::unpacker && isa::UNPACR{instruction.word}.unpacker() != 0)
      return *unpacker1.operator->();
    ExecutionUnitIf* taker = units_[static_cast<size_t>(unit)];
    if (taker == nullptr) throw_no_unit_takes(unit);
    return *taker;
  }
  [[noreturn]] static void throw_no_unit_takes(isa::Unit unit);

  // By isa::Unit, with unpacker 0 for the unpackers. Null where no unit takes the instruction.
  std::array<ExecutionUnitIf*, static_cast<size_t>(isa::Unit::none) + 1> units_{};
  unsigned thread_;
  uint32_t release_lag_;
  Cycle thread_free_at_ = 0;
  Instruction latched_;
  Cycle latched_until_ = 0;  // kNever until the conditions have held.
  Stall latched_stall_;
  std::array<isa::Unit, 256> unit_by_opcode_;
};

}  // namespace tensim
