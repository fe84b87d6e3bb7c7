#pragma once

#include "models/chip/chip_description.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/register_bus.hpp"

namespace tensim {

// The mover, and the TDMA registers through which the cores command it.
class Mover final : public sc_core::sc_module, public ExecutionUnitIf, public RegisterBusIf {
 public:
  explicit Mover(const sc_core::sc_module_name& name) : sc_module(name) {}

  Admission try_issue(const Instruction& instruction, Cycle /*now*/) override {
    throw_opcode_not_modelled(instruction);
  }
  Stall drained(unsigned /*thread*/, Cycle /*now*/) override { return {}; }
  uint32_t read_register(uint32_t /*address*/, Cycle /*now*/) override {
    throw_not_modelled("the TDMA registers");
  }
  void write_register(uint32_t address, uint32_t /*value*/) override {
    if (address % 0x1000 != 0x24) throw_not_modelled("the TDMA registers");
  }
};

}  // namespace tensim
