#pragma once

#include <memory>
#include <vector>

#include "models/riscv/call_tree.hpp"
#include "models/riscv/core_traits.hpp"
#include "models/riscv/csr_file.hpp"
#include "models/riscv/extensions/vector_unit.hpp"
#include "models/riscv/fetch_unit.hpp"
#include "models/riscv/spin_detector.hpp"
#include "models/riscv/store_queue.hpp"
#include "models/tile/status.hpp"

namespace tensim::riscv {

// One of a tile's five RISC-V cores. An instruction takes effect in the cycle that it enters the
// execute stage, and the scoreboard delays its users. A store takes effect when it leaves the store
// queue. core_memory.cpp has the instructions that reach memory.
class Core final : public sc_core::sc_module, public Stepper, private Watcher, private DataPort {
 public:
  sc_core::sc_port<L1If> l1{"l1"};
  sc_core::sc_port<CoreBusIf> bus{"bus"};
  DataCache data_cache;
  StoreQueue stores;
  CallTree calls;

  Core(const sc_core::sc_module_name& name, CoreId id, const ChipDescription& chip,
       L1StorePorts& store_ports);

  void enter_reset();
  void leave_reset(uint32_t pc, bool clear_local_ram);
  // For others, through the local RAM's alias.
  uint8_t read_local_ram(uint32_t offset) const { return local_ram_[offset % local_ram_.size()]; }
  void write_local_ram(uint32_t offset, uint8_t byte);
  // What the configuration asks of the core.
  void invalidate_instruction_cache();
  void allow_branch_prediction(bool allowed);

  Cycle step(Cycle now) override;

  // Brings a parked core up to date. Call it before the queries below.
  void settle();
  Cycle busy_cycles() const { return instructions_; }
  std::optional<Wait> wait(Cycle now) const;
  // Empty in reset.
  std::optional<CoreRegisters> registers() const;
  // For a debugger, and not in reset. Assigning to any of them needs before_edit() first.
  uint32_t& debug_pc() { return state_->pc; }
  IntegerRegisters& debug_integers() { return state_->x; }
  FloatUnit& debug_floats() { return state_->float_unit; }
  void before_edit();
  // Whether it is paused, or a load or a store of its is kept waiting.
  bool is_held_up() const;
  // Empty unless it is a word of L1 or of the instruction RAM.
  std::optional<uint32_t> instruction_at(uint32_t pc) const;
  // A CSR that shows the coprocessor or a stream. Empty for any other.
  std::optional<uint32_t> steady_csr(uint32_t number, Cycle now);
  bool is_local(uint32_t address) const;

 private:
  // What reset clears.
  struct State {
    State(CoreId id, const RiscvParameters& parameters, uint32_t l1_bytes)
        : scoreboard(parameters), fetch_unit(id, parameters, l1_bytes), csrs(id) {}

    uint32_t pc = 0;
    IntegerRegisters x{};
    Scoreboard scoreboard;
    FetchUnit fetch_unit;
    SpinDetector spin;
    CsrFile csrs;
    FloatUnit float_unit;
    VectorUnit vector_unit;
    bool paused = false;
    Cycle local_ram_ready_at = 0;
    uint64_t jittered_instruction = ~uint64_t{0};  // The last that drew a delay.
    // A load that its target keeps waiting, while independent instructions carry on.
    struct WaitingLoad {
      Decoded instruction;
      BusAccess access;
      StallReason reason;
    };
    std::optional<WaitingLoad> waiting_load;
    // For observers: the last instruction fetched, and what waiting for each register is called.
    const Decoded* fetched = nullptr;
    std::array<StallReason, 64> result_stalls{};
    // By address. An entry counts only while memory still holds the word that it was decoded from.
    std::array<Decoded, 2048> decoded;
  };

  void end_of_elaboration() override;
  void before_change() override;

  // These return the cycle in which to go on: with the next instruction, or with the same one
  // again.
  Cycle issue(Cycle now);
  Cycle execute_other(const Decoded& instruction, Cycle now);
  Cycle execute_arithmetic(const Decoded& instruction, uint32_t b, Cycle now);
  Cycle execute_jump(const Decoded& instruction, uint32_t outcome, Cycle now);
  Cycle execute_csr(const Decoded& instruction, Cycle now);
  Cycle execute_vector(const Decoded& instruction, Cycle now);
  Cycle execute_load(const Decoded& instruction, Cycle now);
  Cycle load_from_l1(const Decoded& instruction, const BusAccess& access, Cycle now);
  Cycle load_from_bus(const Decoded& instruction, const BusAccess& access, Cycle now);
  Cycle execute_store(const Decoded& instruction, const BusAccess& access, uint32_t value,
                      Cycle now);
  Cycle execute_inline_words(const Decoded& instruction, Cycle now);
  Cycle execute_atomic(const Decoded& instruction, Cycle now);
  Cycle await_quiet_memory(Cycle now);
  Cycle await_turn_to_store(Cycle now);
  Cycle await_local_ram();
  Cycle await_jitter(Cycle now);
  Cycle retry_waiting_load(State::WaitingLoad& load, Cycle now);
  Cycle complete_serialising(const Decoded& instruction, Cycle now);
  Cycle complete(const Decoded& instruction, Cycle result_at, Cycle stage_free_at);

  // core_activity.cpp
  Cycle issue_and_announce(Cycle now);
  void announce_execution(const BusAccess& access, uint32_t operand, Cycle now);
  void announce_stall(const BusAccess& access, Cycle now, Cycle next);
  StallReason why_not_executed(const Decoded& instruction, const BusAccess& access, Cycle now,
                               Cycle next) const;

  const Decoded& fetch();
  uint32_t fetch_outside_l1();
  DataCache::Read read_l1(uint32_t address);
  void announce_load(const BusAccess& access, uint32_t word, bool auto_synced = false) const;
  uint32_t store_merge_cycles() const;
  uint32_t divide_cycles(Op op, uint32_t dividend, uint32_t divisor) const;
  BusAccess access_of(const Decoded& instruction) const;
  void set_register(unsigned number, uint32_t value);
  Site site(uint32_t pc, Cycle now) const;

  // The vector unit's view of memory.
  uint32_t load(uint32_t address, unsigned bytes) override;
  void store(uint32_t address, unsigned bytes, uint32_t value) override;

  CoreId id_;
  Generation chip_;
  CoreTraits traits_;
  RiscvParameters parameters_;
  std::span<const uint8_t> l1_bytes_;
  InstructionRam* instruction_ram_ = nullptr;
  std::unique_ptr<State> state_;  // Null in reset.
  Cycle due_ = kNever;            // What step() last returned.
  uint64_t instructions_ = 0;
  bool prediction_allowed_ = true;
  std::vector<uint8_t> local_ram_;
};

}  // namespace tensim::riscv
