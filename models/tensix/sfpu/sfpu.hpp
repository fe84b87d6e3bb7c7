#pragma once

#include <vector>

#include "models/chip/chip_description.hpp"
#include "models/tensix/dest/dest.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/math/row_counters.hpp"
#include "models/tensix/sfpu/datapath.hpp"
#include "models/tensix/sfpu/interlock.hpp"

namespace tensim {

// The vector unit. An instruction latches its configuration and DEST address as it issues, and runs
// in the next cycle's step(), together with whatever macros have scheduled for that cycle.
class Sfpu final : public Stepper, public sc_core::sc_module, public ExecutionUnitIf {
 public:
  ConfigPort config{"config"};
  DestPort dest{"dest"};
  sc_core::sc_port<MatrixStateIf> matrix{"matrix"};

  Sfpu(const sc_core::sc_module_name& name, Generation chip,
       const VectorUnitParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return busy_cycles_; }
  void list_state(ControlState& state);
  void tape_end_of_turn();
  sfpu::LaneMask enabled_lanes() const { return datapath_.enabled_lanes(); }
  bool any_lane_enabled() const { return datapath_.enabled_lanes() != 0; }
  const sfpu::Lanes& lreg(unsigned index) const { return datapath_.registers()[index]; }

 private:
  using Config = ConfigView<Reader::vector, Sampling::latched>;

  // A macro's store shares this with its load.
  struct DestAccess {
    DestMapping mapping;
    sfpu::DestFormat configured_format = sfpu::DestFormat::configured;
    unsigned address = 0;

    sfpu::DestFormat format_for(const sfpu::Operation& op) const;
    DestRows rows_for(const sfpu::Operation& op) const;
  };

  struct Work {
    Instruction source;  // For a scheduled operation, its SFPLOADMACRO.
    sfpu::Operation op;
    DestAccess access;
  };

  struct Scheduled {
    Work work;
    unsigned delay;
    bool counts_instructions;

    bool is_due() const { return delay == 0; }
  };

  struct KnownWord {
    uint32_t word = 0;
    uint32_t latency = 1;
    sfpu::Operation op{isa::encode::SFPNOP()};
  };

  const KnownWord& decoded(uint32_t word);
  void learn(KnownWord& known, uint32_t word) const;
  bool may_wait_in_unit(sfpu::Operation op, Stall stall, Cycle now) const;
  Stall claim_with_dest(const Instruction& instruction, sfpu::Operation op, Cycle now);
  Stall claim(unsigned thread, Cycle now);
  Stall claim_with_dest(const Config& view, const Instruction& instruction, sfpu::Operation op,
                        Cycle now);
  void take_new_seed(unsigned thread);

  bool has_work_due() const;
  void run_issued(const Work& work, Cycle now);
  void run_schedule(bool instruction_ran, Cycle now);
  void schedule_macro(const Work& load);
  bool schedule_waits_for_instructions() const;
  void execute(const Work& work);
  void tape(const Work& work, bool is_issued, Cycle now);
  void access_dest(const Work& work);

  uint32_t dest_hold_cycles_;
  IssuePort port_;
  Work issued_;  // Filled in place: an optional made for each instruction cost a tenth of a run.
  bool has_issued_ = false;
  bool waits_in_unit_ = false;  // Then it runs a cycle later.
  std::vector<Scheduled> schedule_;
  WaitList schedule_moved_;
  std::array<Cycle, kThreads> drained_at_{};
  std::array<uint32_t, kThreads> stack_pointers_{};
  uint64_t seedings_taken_ = 0;
  Cycle busy_cycles_ = 0;
  sfpu::Interlock interlock_;
  sfpu::Datapath datapath_;
  std::array<KnownWord, 128> known_words_;
};

}  // namespace tensim
