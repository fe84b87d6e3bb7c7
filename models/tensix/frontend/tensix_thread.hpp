#pragma once

#include <boost/circular_buffer.hpp>

#include "models/tensix/frontend/mop_expander.hpp"
#include "models/tensix/frontend/replay_expander.hpp"
#include "models/tensix/frontend/wait_gate.hpp"
#include "models/tile/status.hpp"

namespace tensim {

// One of the three instruction streams:
//   TRISC -> FIFO -> MOP expander -> FIFO -> replay expander -> FIFO -> wait gate -> a unit
// Core B pushes into the second FIFO. Each stage moves one instruction a cycle.
class TensixThread final : public sc_core::sc_module, public Stepper {
 public:
  WaitGate gate;

  TensixThread(const sc_core::sc_module_name& name, unsigned index, Generation chip,
               const FrontendParameters& parameters);

  Stall try_push(uint32_t word, CoreId core, uint32_t pc);
  void write_mop_config(unsigned slot, uint32_t value) { mop_.config.at(slot) = value; }
  // The conditions behind tensix_sync and mop_sync.
  Stall drained(Cycle now);
  Stall mops_expanded();
  // What a soft reset of the TRISC does.
  void discard_unexpanded();

  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return issued_; }
  std::optional<Wait> wait(Cycle now) const;

 private:
  using Fifo = boost::circular_buffer<Instruction>;

  bool step_replay_expander();
  bool step_mop_expander(Cycle now);
  void free_slot(const Instruction& instruction);
  bool is_empty() const;

  uint8_t index_;
  Generation chip_;
  FrontendParameters parameters_;
  Fifo pushed_;
  Fifo before_replay_;
  Fifo before_gate_;
  // The later FIFOs add capacity only for expanded instructions: any other keeps its slot in the
  // first until it issues.
  uint32_t slots_held_ = 0;
  uint32_t queued_mops_ = 0;
  MopExpander mop_;
  Instruction expanding_mop_;
  Cycle mop_bubble_until_ = 0;
  ReplayExpander replay_;
  StallReason gate_stall_ = StallReason::none;
  WaitList room_;
  WaitList emptied_;
  WaitList mops_done_;
  Cycle issued_ = 0;
};

}  // namespace tensim
