#pragma once

#include <span>

#include "models/tensix/frontend/auto_sync.hpp"
#include "models/tensix/frontend/instruction_fifo.hpp"
#include "models/tensix/frontend/mop_expander.hpp"
#include "models/tensix/frontend/replay_expander.hpp"
#include "models/tensix/frontend/wait_gate.hpp"
#include "models/tile/status.hpp"

namespace tensim {

// One of the three instruction streams:
//   TRISC -> FIFO -> MOP expander -> FIFO -> replay expander -> FIFO -> wait gate -> a unit
// Core B pushes into the second FIFO. Each stage moves one instruction a cycle.
class TensixThread final : public Stepper, public sc_core::sc_module {
 public:
  sc_core::sc_port<ConfigIf> config{"config"};
  WaitGate gate;

  TensixThread(const sc_core::sc_module_name& name, unsigned index, Generation chip,
               const FrontendParameters& parameters);

  // Fused words need room for only the first, and come from consecutive addresses.
  Stall try_push(std::span<const uint32_t> words, CoreId core, uint32_t pc, uint32_t caller) {
    if (is_trisc(core) ? slots_held_ >= slots_ : before_replay_.full())
      return {StallReason::fifo_full, is_trisc(core) ? &room_for_trisc_ : &moved_};
    if (is_trisc(core) && is_plain() && !auto_sync_.is_on(*config_state_)) [[likely]] {
      push_plainly(words, core, pc, caller);
    } else {
      push(words, core, pc, caller);
    }
    return {};
  }
  // Returns the old value.
  uint32_t write_mop_config(unsigned slot, uint32_t value) {
    return std::exchange(mop_.config.at(slot), value);
  }
  // The conditions behind tensix_sync and mop_sync.
  Stall drained(Cycle now);
  Stall mops_expanded();
  // Auto TTSync, for the thread's own TRISC. An access waits for earlier instructions that it
  // conflicts with, and later ones wait for a store that has been posted.
  const AutoSync& auto_sync() const { return auto_sync_; }
  Stall clear_to_access(Resources resources, bool is_store, Cycle now);
  void note_posted_store(Resources resources) { posted_stores_ |= resources; }
  // The kinds of instruction in the front end, as thread_status.hpp numbers them.
  uint32_t queue_status() const;
  // What a soft reset of the TRISC does.
  void discard_unexpanded();

  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return issued_; }
  std::optional<Wait> wait(Cycle now) const;
  // What has been pushed and has not issued.
  std::vector<Instruction> queued() const;
  void list_state(ControlState& state);
  uint64_t outline() const {
    if (before_gate_.empty()) return 0;
    const Instruction& oldest = before_gate_.front();
    return (uint64_t{oldest.pc} << 8 | slots_held_) << 32 | oldest.word;
  }

 private:
  using Fifo = InstructionFifo;
  static constexpr uint32_t kMostFusedWords = 4;

  void end_of_elaboration() override { config_state_ = &config->state(); }
  void push(std::span<const uint32_t> words, CoreId core, uint32_t pc, uint32_t caller);
  // The same, for a TRISC's words while nobody observes, nothing jitters and Auto TTSync is off.
  void push_plainly(std::span<const uint32_t> words, CoreId core, uint32_t pc, uint32_t caller);
  void push_one(QueuedInstruction instruction, bool fused);
  void hold_slot(uint32_t word);
  bool still_sleeps_on(const WaitList* list) const {
    return rarely(list != nullptr) && list->holds(*this);
  }
  // Returns why the oldest instruction stays.
  Stall offer_oldest(Cycle now, bool tracks);
  Stall offer_oldest_and_announce(Cycle now);
  Stall await_posted_stores(const ResourceUse& use, Cycle now);
  template <typename Visit>
  void for_each_queued(Visit visit) const {
    for (const Fifo* fifo : {&pushed_, &before_replay_, &before_gate_}) {
      for (uint32_t index = 0; index < fifo->size(); ++index) visit((*fifo)[index]);
    }
    if (mop_.expanding()) visit(expanding_mop_);
    if (replay_.playing()) visit(replay_.trigger());
  }
  bool step_replay_expander();
  // These are plain while nobody observes, nothing jitters and Auto TTSync has never been on.
  template <bool kPlain>
  Cycle advance(Cycle now);
  Cycle advance_with_care(Cycle now);
  template <bool kPlain>
  bool step_mop_expander(Cycle now);
  void free_slot(const Instruction& instruction);
  bool is_empty() const;

  uint8_t index_;
  Generation chip_;
  FrontendParameters parameters_;
  const ConfigState* config_state_ = nullptr;
  uint32_t slots_;
  Fifo pushed_;
  Fifo before_replay_;
  Fifo before_gate_;
  // On Blackhole the later FIFOs add capacity only for expanded instructions: any other keeps its
  // slot in the first until it issues.
  uint32_t slots_held_ = 0;
  uint32_t queued_mops_ = 0;
  MopExpander mop_;
  QueuedInstruction expanding_mop_;
  Cycle mop_bubble_until_ = 0;
  Cycle intake_from_ = 0;  // Jitter keeps the first FIFO shut until then.
  ReplayExpander replay_;
  AutoSync auto_sync_;
  bool tracked_any_ = false;
  ResourceUse issued_use_;  // Of instructions past the gate, whose writes may not have landed.
  Resources posted_stores_ = 0;
  Cycle linger_until_ = 0;  // kNever while a posted store holds the gate.
  StallReason gate_stall_ = StallReason::none;
  // Until these wake the thread, the fast scheduler need not ask the latched wait or the unit
  // again.
  const WaitList* latch_sleeps_on_ = nullptr;
  const WaitList* gate_sleeps_on_ = nullptr;
  WaitList moved_;
  WaitList room_for_trisc_;
  WaitList emptied_;
  WaitList mops_done_;
  Cycle issued_ = 0;
  uint32_t pushes_ = 0;
};

}  // namespace tensim
