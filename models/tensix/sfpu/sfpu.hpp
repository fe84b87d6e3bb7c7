#pragma once

#include "models/chip/chip_description.hpp"
#include "models/tensix/dest/dest.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/math/row_counters.hpp"

namespace tensim {

// The vector unit.
class Sfpu final : public sc_core::sc_module, public ExecutionUnitIf, public Stepper {
 public:
  sc_core::sc_port<ConfigIf> config{"config"};
  sc_core::sc_port<DestIf> dest{"dest"};
  sc_core::sc_port<MatrixStateIf> matrix{"matrix"};

  Sfpu(const sc_core::sc_module_name& name, Generation /*chip*/,
       const VectorUnitParameters& /*parameters*/)
      : sc_module(name) {}

  Admission try_issue(const Instruction& instruction, Cycle /*now*/) override {
    throw_opcode_not_modelled(instruction);
  }
  Stall drained(unsigned /*thread*/, Cycle /*now*/) override { return {}; }
  Cycle step(Cycle /*now*/) override { return kNever; }

  Cycle busy_cycles() const { return 0; }
};

}  // namespace tensim
