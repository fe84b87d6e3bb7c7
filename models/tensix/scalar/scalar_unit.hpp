#pragma once

#include <deque>
#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/register_bus.hpp"
#include "models/tensix/scalar/gprs.hpp"

namespace tensim {

// ThCon: arithmetic on GPRs, and loads and stores between GPRs and L1 or registers. It runs one
// instruction at a time and holds the issuing thread meanwhile; only memory requests outlive that.
class ScalarUnit final : public sc_core::sc_module, public ExecutionUnitIf, public Stepper {
 public:
  sc_core::sc_port<GprIf> gprs{"gprs"};
  sc_core::sc_port<L1If> l1{"l1"};
  sc_core::sc_port<RegisterBusIf> registers{"registers"};

  ScalarUnit(const sc_core::sc_module_name& name, const ScalarUnitParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return busy_cycles_; }

 private:
  struct Result {
    unsigned thread;
    unsigned gpr;
    uint32_t value;
    Cycle due;
  };
  struct MemoryRequest {
    Instruction instruction;
    bool is_store;
    bool in_l1;
    uint64_t address;
    uint32_t bytes;
    unsigned gpr;
    std::array<uint32_t, 4> data{};
    Cycle due = 0;
  };

  uint32_t start(const Instruction& instruction, Cycle now);
  uint32_t start_arithmetic(const Instruction& instruction, Cycle now);
  MemoryRequest indirect_request(const Instruction& instruction);
  uint32_t send(MemoryRequest request, Cycle now);
  void complete(MemoryRequest& request, Cycle now);
  uint32_t read_half(unsigned thread, unsigned half) const;
  void write_half(unsigned thread, unsigned half, uint32_t value);

  ScalarUnitParameters parameters_;
  IssuePort port_;
  std::optional<Result> result_;
  std::deque<MemoryRequest> requests_;
  InFlight in_flight_;
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
