#pragma once

#include <deque>
#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/memory/l1_memory.hpp"
#include "models/tensix/pack/packers.hpp"
#include "models/tensix/register_bus.hpp"
#include "models/tensix/scalar/gprs.hpp"

namespace tensim {

// ThCon: arithmetic on GPRs, and moves between them and the rest of the tile. It runs one
// instruction at a time and holds the issuing thread meanwhile; only memory requests outlive that.
// scalar_memory.cpp has what reaches L1 and the registers, and scalar_moves.cpp what reaches other
// units.
class ScalarUnit final : public Stepper,
                         public sc_core::sc_module,
                         public ExecutionUnitIf,
                         private Watcher {
 public:
  sc_core::sc_port<GprIf> gprs{"gprs"};
  L1Port l1{"l1"};
  sc_core::sc_port<RegisterBusIf> registers{"registers"};
  sc_core::sc_port<ConfigIf> config{"config"};
  AdcPort adcs{"adcs"};
  SrcPort srca{"srca"};
  SrcPort srcb{"srcb"};
  // What FLUSHDMA waits for.
  sc_core::sc_port<ExecutionUnitIf> unpacker0{"unpacker0"};
  sc_core::sc_port<ExecutionUnitIf> unpacker1{"unpacker1"};
  sc_core::sc_port<PackersIf> packer{"packer"};
  PackerSideband::Port sideband{"sideband"};

  ScalarUnit(const sc_core::sc_module_name& name, const ScalarUnitParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return busy_cycles_; }
  bool is_idle() const { return !result_ && !resident_ && requests_.empty(); }
  void list_state(ControlState& state);

 private:
  using Quad = std::array<uint32_t, 4>;

  // An instruction that takes effect as its time in the unit ends.
  struct Result {
    Instruction instruction;
    uint32_t value;
    Cycle due;
  };
  // An instruction that waits for something. It has the unit, but stays at its gate until done.
  struct Resident {
    unsigned thread;
    Cycle since;
    bool l1_unchanged = false;  // Since its last attempt, so the next would fail too.
  };
  struct MemoryRequest {
    enum class Kind : uint8_t { load, store, increment, store_halves };
    Instruction instruction;
    Kind kind;
    bool in_l1;
    uint64_t address;
    uint32_t bytes;
    unsigned gpr;
    Quad data{};
    Cycle due = 0;
  };
  struct IndirectAddress {
    uint64_t base;
    uint32_t offset;
  };

  uint32_t start(const Instruction& instruction, Cycle now);
  uint32_t start_arithmetic(const Instruction& instruction, Cycle now);
  uint32_t finish_after(uint32_t cycles, const Instruction& instruction, uint32_t value, Cycle now);
  Admission continue_resident(const Instruction& instruction, Cycle now);
  Stall try_finish_resident(const Instruction& instruction, Cycle now);
  Stall flushed(const Instruction& instruction, Cycle now);
  Quad read_quad(unsigned thread, unsigned gpr) const;
  uint32_t read_half(unsigned thread, unsigned half) const;
  void write_half(unsigned thread, unsigned half, uint32_t value);

  MemoryRequest request_of(const Instruction& instruction);
  MemoryRequest register_request(const Instruction& instruction, uint32_t offset, unsigned gpr);
  IndirectAddress take_indirect_address(const Instruction& instruction);
  uint64_t atomic_line_of(const Instruction& instruction) const;
  uint32_t send(MemoryRequest request, Cycle now);
  void complete(MemoryRequest& request, Cycle now);
  Stall attempt_atomic(const Instruction& instruction, Cycle now);
  bool compare_and_set(const Instruction& instruction, uint64_t line);
  bool step_fifo_pointer(const Instruction& instruction, uint64_t line);
  uint32_t add_to_low_bits(uint64_t address, uint32_t addend, unsigned width);
  void before_change() override;

  void set_from_signals(const Instruction& instruction);
  void move_to_config(const Instruction& instruction);
  void move_to_adc(const Instruction& instruction);
  Stall try_store_to_src(const Instruction& instruction);

  ScalarUnitParameters parameters_;
  IssuePort port_;
  std::optional<Result> result_;
  std::optional<Resident> resident_;
  std::deque<MemoryRequest> requests_;
  Cycle next_atomic_at_ = 0;
  InFlight in_flight_;
  WaitList resident_left_;
  WaitList l1_changed_;
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
