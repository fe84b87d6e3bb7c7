#pragma once

#include <deque>

#include "models/chip/chip_description.hpp"
#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/register_bus.hpp"
#include "models/tensix/scalar/gprs.hpp"

namespace tensim {

// A RISC-V store to the configuration or to a GPR.
struct RegisterStore {
  enum class Target : uint8_t { bank, both_banks, gpr };
  CoreId core;
  Target target;
  unsigned owner;  // The bank, or the thread whose GPR it is.
  uint32_t index;
  uint32_t value = 0;
  Cycle arrival = 0;
};

class ConfigUnitIf : public ExecutionUnitIf {
 public:
  // Stalls while a RegisterStore of this core is on its way.
  virtual Stall stores_landed(CoreId core) = 0;
};

// Executes SETC16, WRCFG, RDCFG, RMWCIB, CFGSHIFTMASK and STREAMWRCFG, and lands the cores'
// register stores.
class ConfigUnit final : public Stepper, public sc_core::sc_module, public ConfigUnitIf {
 public:
  sc_core::sc_port<ConfigIf> config{"config"};
  sc_core::sc_port<GprIf> gprs{"gprs"};
  sc_core::sc_port<RegisterBusIf> registers{"registers"};

  ConfigUnit(const sc_core::sc_module_name& name, const ConfigUnitParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Stall stores_landed(CoreId core) override;
  Stall try_post(const RegisterStore& store);
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return busy_cycles_; }
  bool is_idle() const { return writes_.empty() && stores_.empty(); }
  void list_state(ControlState& state);

 private:
  // The second stage of an instruction.
  struct Write {
    unsigned thread;
    bool to_gpr;
    unsigned bank;
    uint32_t index;
    uint32_t count;
    std::array<uint32_t, 4> values;
    Cycle due;
  };

  Cycle entry_free_at(isa::Opcode opcode) const;
  uint32_t start(const Instruction& instruction, Cycle now);
  uint32_t shift_and_mask(isa::CFGSHIFTMASK operands, unsigned thread,
                          const ConfigBank& bank) const;
  void schedule(const Instruction& instruction, const Write& write);
  void land(const Write& write);
  void land(const RegisterStore& store);

  ConfigUnitParameters parameters_;
  IssuePort port_;
  Cycle gpr_stage_free_at_ = 0;
  Cycle access_stage_free_at_ = 0;
  std::deque<Write> writes_;
  std::deque<RegisterStore> stores_;
  InFlight in_flight_;
  WaitList store_landed_;
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
