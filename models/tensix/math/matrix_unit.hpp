#pragma once

#include <memory>
#include <optional>

#include "models/chip/chip_description.hpp"
#include "models/common/noise.hpp"
#include "models/steady/tape.hpp"
#include "models/tensix/config/decoded.hpp"
#include "models/tensix/execution_unit.hpp"
#include "models/tensix/math/operand_cache.hpp"
#include "models/tensix/math/result_pipeline.hpp"
#include "models/tensix/math/row_counters.hpp"
#include "models/tensix/pack/sideband.hpp"

namespace tensim {

// The FPU. An instruction reads its operands as it issues, and its result reaches DEST a fixed
// number of cycles later. The instructions are in matrix_compute.cpp, matrix_moves.cpp and
// matrix_control.cpp; matrix_unit.cpp decides when they may issue.
class MatrixUnit final : public Stepper,
                         public sc_core::sc_module,
                         public ExecutionUnitIf,
                         public MatrixStateIf {
 public:
  ConfigPort config{"config"};
  SrcPort srca{"srca"};
  SrcPort srcb{"srcb"};
  DestPort dest{"dest"};
  PackerSideband::Port sideband{"sideband"};

  MatrixUnit(const sc_core::sc_module_name& name, const MatrixUnitParameters& parameters);

  Admission try_issue(const Instruction& instruction, Cycle now) override;
  Stall drained(unsigned thread, Cycle now) override;
  RowCounters& row_counters(unsigned thread) override { return counters_[thread]; }
  const RowCounters& row_counters(unsigned thread) const { return counters_[thread]; }
  void block_move_columns(uint16_t columns) override { blocked_columns_ = columns; }
  Cycle step(Cycle now) override;

  Cycle busy_cycles() const { return busy_cycles_; }
  bool is_idle() const { return results_.empty(); }
  void list_state(ControlState& state);

 private:
  // Where an arithmetic instruction reads Src.
  struct Operands {
    const SrcBank& a;
    const SrcBank& b;
    unsigned a_row;
    unsigned b_row;
  };

  // Everything that one instruction latches. What is not inlined makes its own, so that the host
  // can keep the original in registers.
  struct Issue {
    const Instruction& instruction;
    Cycle now;
    MatrixConfig config;
    RowCounters& counters;
    const SrcBank& a;
    const SrcBank& b;

    Operands operands() const { return {a, b, counters.srca.value(), counters.srcb.value()}; }
    void apply_address_mode() const;
    bool rounds_stochastically() const { return config.flag(cfg::ALU_ROUNDING_MODE_Fpu_srnd_en); }
    SrcStyle srca_style(const SrcBank& implied_by) const;
    SrcStyle srcb_style() const;
    bool dest_is_32b() const;
    bool flushes_src() const { return !config.flag(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src); }
    unsigned dest_row(uint32_t offset) const { return counters.dest_row(config, offset); }
    // The aligned group of `count` rows that the instruction's offset lies in.
    DestRows dest_rows(uint32_t offset, unsigned count, bool wide) const;
    InvalidRows invalid_rows_read_as(InvalidRows identity) const;
  };

  enum class Access { read, write };

  // matrix_unit.cpp
  Stall check_operands(isa::Opcode opcode);
  bool in_shadow(isa::Opcode opcode, Cycle now) const;
  Issue issue_of(const Instruction& instruction, Cycle now);
  Issue issue_of(const Instruction& instruction, Cycle now, const MatrixConfig& view);
  template <typename Semantics>
  Stall specialised(const Instruction& instruction, Cycle now, Semantics semantics);
  Stall execute(const Instruction& instruction, Cycle now);
  Stall execute_other(const Instruction& instruction, Cycle now);
  Stall claim(const Issue& issue, uint32_t latency, const DestRows* rows = nullptr,
              Access access = Access::read, uint32_t port_cycles = 1);
  ResultPipeline::Result& launch(const Issue& issue, const DestRows& rows, uint32_t latency);
  void release_banks(const Instruction& instruction, uint32_t which);
  // Bit 0 of `which` is SrcA and bit 1 SrcB.
  void announce(const Issue& issue, uint32_t which, event::SrcAction::What what) const {
    announce(issue.instruction, which, what);
  }
  void announce(const Instruction& instruction, uint32_t which, event::SrcAction::What what) const {
    for (unsigned src = 0; observer_ != nullptr && src < 2; ++src) {
      if (bit(which, src)) observer_->on(event::SrcAction{instruction, src, what});
    }
  }
  void announce(const Issue& issue, const DestRows& rows, event::Use use) const {
    if (observer_ != nullptr)
      observer_->on(
          event::DestAccess{issue.instruction, rows, DestMapping::from(issue.config), use});
  }

  // matrix_compute.cpp
  static MatrixMode configured_mode(const Issue& issue);
  const MatrixMode& decode_mode(const Instruction& instruction, Cycle now, uint32_t implied);
  MatrixMode mode_of(const Issue& issue);
  bool multiply_decoded(const Operands& src, const OperandB* b, unsigned rows, MatrixMode mode,
                        DestBlock& result);
  void multiply_blocks(Operands src, bool one_row, bool stochastic, unsigned rows, MatrixMode mode,
                       DestBlock& result);
  template <typename Compute>
  Stall accumulate(const Issue& issue, const DestRows& rows, Compute compute);
  Stall multiply(const Issue& issue);
  Stall element_wise(const Issue& issue);
  Stall max_pool(const Issue& issue);
  Stall add_nothing(const Issue& issue);

  // matrix_moves.cpp
  Stall move_srca_to_dest(const Issue& issue);
  Stall move_srcb_to_dest(const Issue& issue);
  template <typename Source>
  Stall move_to_dest(const Issue& issue, unsigned count, SrcStyle style, Source source);
  void move_row(const SrcRow& from, SrcRow& to) const;
  Stall move_from_dest(const Issue& issue);
  Stall move_srcb_to_srca(const Issue& issue);
  Stall transpose_srcb(const Issue& issue);
  Stall shift_srca(const Issue& issue);
  Stall shift_srcb(const Issue& issue);

  // matrix_control.cpp
  void control(const Issue& issue);
  void clear_dest(const Issue& issue);
  static std::optional<unsigned> first_row_of_face(const Issue& issue, unsigned face, bool wide);
  void clear_src(isa::ZEROSRC operands);
  void give_back_banks(const Issue& issue);

  struct DecodedOperands {
    OperandCache<OperandA> a;
    OperandCache<OperandB> b;
  };

  MatrixUnitParameters parameters_;
  IssuePort port_;
  std::array<RowCounters, kThreads> counters_;
  std::array<Cycle, kThreads> drained_at_{};
  // The cycles up to which each kind of move restricts what may follow it.
  Cycle to_dest_shadow_end_ = 0;
  Cycle to_srca_shadow_end_ = 0;
  Cycle to_srcb_shadow_end_ = 0;
  uint16_t blocked_columns_ = 0;
  unsigned last_srca_row_ = 0;  // Of the latest instruction that worked one out.
  Noise noise_;
  Decoded<MatrixMode> mode_;
  ResultPipeline results_;
  std::unique_ptr<DecodedOperands> decoded_;  // Made on first use.
  Cycle busy_cycles_ = 0;
};

}  // namespace tensim
