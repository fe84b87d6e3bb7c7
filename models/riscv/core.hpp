#pragma once

#include <optional>
#include <vector>

#include "models/chip/floorplan.hpp"
#include "models/isa/memory_map.hpp"
#include "models/riscv/burst_state.hpp"
#include "models/riscv/call_tree.hpp"
#include "models/riscv/code_caches.hpp"
#include "models/riscv/core_traits.hpp"
#include "models/riscv/csr_file.hpp"
#include "models/riscv/extensions/vector_unit.hpp"
#include "models/riscv/fetch_unit.hpp"
#include "models/riscv/spin_detector.hpp"
#include "models/riscv/store_queue.hpp"
#include "models/riscv/trace.hpp"
#include "models/tile/status.hpp"

namespace tensim::riscv {

struct SharedByCores {
  L1StorePorts store_ports;
  CodeCaches* code = nullptr;  // Those of the host's thread that is stepping the tile.
  std::array<EarlyRegistersIf*, kNocs> nius{};
};

// One of a tile's five RISC-V cores. An instruction takes effect in the cycle that it enters the
// execute stage, and the scoreboard delays its users. A store takes effect when it leaves the store
// queue. core_memory.cpp has the instructions that reach memory.
class Core final : public Stepper,
                   public sc_core::sc_module,
                   private Watcher,
                   private EarlyReader,
                   private DataPort {
 public:
  L1Port l1{"l1"};
  sc_core::sc_port<CoreBusIf> bus{"bus"};
  DataCache data_cache;
  StoreQueue stores;
  CallTree calls;

  Core(const sc_core::sc_module_name& name, CoreId id, const ChipDescription& chip,
       SharedByCores& shared);

  void enter_reset();
  void leave_reset(uint32_t pc, bool clear_local_ram);
  // For others, through the local RAM's alias, within which it repeats. These stop at the end of
  // either, and return how many bytes they have moved.
  size_t read_local_ram(uint32_t address, std::span<uint8_t> bytes);
  size_t write_local_ram(uint32_t address, std::span<const uint8_t> bytes);
  // An aligned one, which neither end can cut short.
  uint32_t read_local_word(uint32_t address);
  // What the configuration asks of the core.
  void invalidate_instruction_cache();
  void allow_branch_prediction(bool allowed);

  Cycle step(Cycle now) override;

  // For a steady loop. A retrace that fails, or that another core's makes void, must be undone.
  void list_state(ControlState& state);
  void clear_trace() { trace_.clear(); }
  bool retrace();
  void undo_retrace();

  // Brings a core that is parked, or has run ahead, to the present. Call it before the queries
  // below.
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
  bool is_local(uint32_t address) const { return address - map::kLocalRam < local_ram_bytes_; }

 private:
  friend EarlyStep;

  // What reset clears.
  struct State {
    State(CoreId id, const CoreTraits& traits, const RiscvParameters& parameters, uint32_t l1_bytes)
        : scoreboard(parameters), fetch_unit(id, traits, parameters, l1_bytes), csrs(id) {}

    uint32_t pc = 0;
    bool paused = false;
    // An instruction is fetched once, however long it then waits.
    bool has_fetched = false;
    Decoded fetched;
    Cycle local_ram_ready_at = 0;
    uint64_t jittered_instruction = ~uint64_t{0};  // The last that drew a delay.
    // A load that its target keeps waiting, while independent instructions carry on.
    struct WaitingLoad {
      Decoded instruction;
      BusAccess access;
      StallReason reason;
    };
    std::optional<WaitingLoad> waiting_load;
    IntegerRegisters x{};
    Scoreboard scoreboard;
    FetchUnit fetch_unit;
    CsrFile csrs;
    SpinDetector spin;
    FloatUnit float_unit;
    VectorUnit vector_unit;
    // For observers: what waiting for each register is called.
    std::array<StallReason, 64> result_stalls{};
  };

  static constexpr uint32_t kFewestJumpsAhead = 1;
  static constexpr uint32_t kMostJumpsAhead = 128;

  void end_of_elaboration() override;
  void before_change() override;
  bool sleeps_through(uint32_t address, uint32_t value) override;
  void before_change_to_self();
  void park_if_polling(const Decoded& load, const BusAccess& access, const BusReply& reply,
                       uint32_t value, Cycle now);
  bool is_taken_after_load(const Decoded& branch, unsigned rd, uint32_t value) const;
  void catch_up_with_loop();

  // These return the cycle in which to go on: with the next instruction, or with the same one
  // again.
  Cycle take_any_turn(Cycle now, DecodeCache& cache);
  Cycle issue(Cycle now, DecodeCache& cache);
  Cycle issue_here(Cycle now, DecodeCache& cache);  // The same, without a call.
  Cycle execute_other(const Decoded& instruction, Cycle now);
  Cycle execute_arithmetic(const Decoded& instruction, Cycle now);
  Cycle execute_auipc(const Decoded& instruction, Cycle now);
  Cycle execute_jump(const Decoded& instruction, Cycle now);
  Cycle execute_multiply_divide(const Decoded& instruction, Cycle now);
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

  // core_ahead.cpp, burst.cpp and early_step.cpp
  class Burst;
  struct EarlyActions;
  static uint32_t number_of_pipeline(const RiscvParameters& parameters);
  bool can_run_ahead() const;
  bool can_start_afresh(Cycle now) const;
  bool would_gain_by_running_ahead(DecodeCache& cache) const;
  void run_ahead();
  void run_burst();
  bool allow_early_loads();
  DataCache::Read read_l1_early(uint32_t address);
  uint32_t read_fresh_line(uint32_t address);
  EarlyRegistersIf* niu_at(uint32_t address) const;
  bool may_borrow(const EarlyRegistersIf& niu) const;
  void end_loan(Cycle end);
  BusReply repeat_early_load();
  void save_checkpoint();
  void restore_checkpoint();
  void confirm_running_ahead();
  void take_back() override;

  // core_trace.cpp
  struct Before {
    uint32_t pc;
    IntegerRegisters x;
    SpinDetector::Suspicion suspicion;
    size_t changes;  // In the journal.
    uint32_t cache_hits;
    bool had_waiting_load;

    uint32_t sum_for(const Decoded& access) const { return x[access.rs1] + access.immediate; }
  };
  Cycle issue_and_trace(Cycle now, DecodeCache& cache);
  void trace_execution(const Decoded& instruction, const Before& before);
  void trace_access(const Decoded& instruction, const Before& before);
  void trace_jump(const Decoded& instruction, const Before& before);
  void trace_branch(const Decoded& branch);
  void trace_result(uint8_t rd);
  bool retrace(const TraceStep& step);

  // core_activity.cpp
  Cycle issue_and_announce(Cycle now, DecodeCache& cache);
  void announce_execution(const BusAccess& access, uint32_t operand, Cycle now);
  void announce_stall(const BusAccess& access, Cycle now, Cycle next);
  StallReason why_not_executed(const Decoded& instruction, const BusAccess& access, Cycle now,
                               Cycle next) const;

  bool is_word_of_l1(uint32_t address) const {
    return !rarely(address >= l1_bytes_.size()) && !rarely(address % 4 != 0);
  }
  bool can_start_block_at(uint32_t pc) const {
    return pc % 4 == 0 && pc < l1_bytes_.size() - BlockCache::kMostBytes;
  }
  // Whether the next instruction is a conditional branch to this one.
  bool branches_back_to(uint32_t pc) const {
    return pc + 4 < l1_bytes_.size() &&
           (load_as<uint32_t>(&l1_bytes_[pc + 4]) & 0xFE000FFF) == 0xFE000EE3;
  }
  const Decoded& decoded_in_l1(uint32_t pc, DecodeCache& cache) const {
    return cache.decoded(load_as<uint32_t>(&l1_bytes_[pc]), chip_);
  }
  uint32_t fetch();
  uint32_t fetch_outside_l1();
  uint32_t hits_per_flush() const;
  DataCache::Read read_l1(uint32_t address);
  void announce_load(const BusAccess& access, uint32_t word, bool auto_synced = false) const;
  uint32_t store_merge_cycles() const;
  uint32_t divide_cycles(Op op, uint32_t dividend, uint32_t divisor) const;
  bool predicts_branches() const { return prediction_allowed_ && state_->csrs.predicts_branches(); }
  void follow_calls(const Decoded& jump, uint32_t pc, uint32_t outcome);
  // The loaded bytes are at the low end.
  uint32_t read_local(uint32_t address) const;
  void write_local(uint32_t address, unsigned bytes, uint32_t value);
  // Returns whether that is a change.
  bool change_local(uint32_t address, unsigned bytes, uint32_t value);
  uint32_t address_of(const Decoded& instruction) const;
  std::span<uint8_t> local_bytes() {
    return {reinterpret_cast<uint8_t*>(local_ram_.data()), local_ram_bytes_};
  }
  std::span<uint8_t> aliased_bytes(uint32_t address, size_t most);
  BusAccess access_of(const Decoded& instruction) const;
  void set_register(unsigned number, uint32_t value);
  Site site(uint32_t pc, Cycle now) const;

  // The vector unit's view of memory.
  uint32_t load(uint32_t address, unsigned bytes) override;
  void store(uint32_t address, unsigned bytes, uint32_t value) override;

  SharedByCores& shared_;
  CoreId id_;
  Generation chip_;
  CoreTraits traits_;
  bool prediction_allowed_ = true;
  bool is_ahead_ = false;
  // The last burst did not end at an instruction that has to wait for its own cycle.
  bool may_go_on_ahead_ = false;
  uint32_t pipeline_;  // Equal for equal parameters, or 0 for any with which it cannot run ahead.
  uint32_t block_pc_ = 0;  // Of the block that a burst is in.
  EarlyReach early_reach_;
  EarlyStop early_stop_{};
  uint32_t jumps_ahead_ = kMostJumpsAhead;
  uint32_t local_ram_bytes_;
  std::vector<uint32_t> local_ram_;
  std::span<const uint8_t> l1_bytes_;
  InstructionRam* instruction_ram_ = nullptr;
  Cycle due_ = kNever;  // What step() last returned.
  uint64_t instructions_ = 0;
  RiscvParameters parameters_;
  std::optional<State> state_;  // Empty in reset.
  Checkpoint checkpoint_;
  Loan loan_;
  Trace trace_;
  uint32_t hits_before_retrace_ = 0;
};

}  // namespace tensim::riscv
