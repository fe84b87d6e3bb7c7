#include "models/tensix/math/matrix_unit.hpp"

namespace tensim {
namespace {

using isa::Opcode;

SrcStyle style_of(FormatCode format) {
  if (format == FormatCode::tf32) return SrcStyle::tf32;
  return traits_of(format).five_bit_exponent ? SrcStyle::fp16 : SrcStyle::bf16;
}

// What remains of earlier chips' convolutions and average pools.
constexpr bool adds_nothing(Opcode opcode) {
  return opcode == Opcode::CONV3S1 || opcode == Opcode::CONV3S2 || opcode == Opcode::MFCONV3S1 ||
         opcode == Opcode::APOOL3S1 || opcode == Opcode::APOOL3S2;
}

// Bit 0 for an instruction that reads SrcA, and bit 1 for SrcB.
constexpr uint32_t operands_of(Opcode opcode) {
  switch (adds_nothing(opcode) ? Opcode::GAPOOL : opcode) {
    case Opcode::MVMUL:
    case Opcode::DOTPV:
    case Opcode::GAPOOL:
    case Opcode::GMPOOL:
    case Opcode::ELWADD:
    case Opcode::ELWSUB:
    case Opcode::ELWMUL: return 0b11;
    case Opcode::SHIFTXA:
    case Opcode::MOVA2D: return 0b01;
    case Opcode::MOVB2D:
    case Opcode::MOVB2A:
    case Opcode::TRNSPSRCB:
    case Opcode::SHIFTXB: return 0b10;
    default: return 0;
  }
}

constexpr bool follows_moves_to_dest(Opcode opcode) {
  return opcode == Opcode::MOVD2A || opcode == Opcode::MOVD2B || opcode == Opcode::ELWMUL ||
         opcode == Opcode::MVMUL || opcode == Opcode::DOTPV || opcode == Opcode::GAPOOL ||
         opcode == Opcode::GMPOOL;
}

struct Needs {
  uint8_t operands;
  bool waits_for_moves_to_dest;
  bool wormhole;  // Only its pages describe the instruction.
};

constexpr auto kNeeds = [] {
  std::array<Needs, 256> needs{};
  for (unsigned number = 0; number < needs.size(); ++number) {
    const auto opcode = static_cast<Opcode>(number);
    needs[number] = {static_cast<uint8_t>(operands_of(opcode)), follows_moves_to_dest(opcode),
                     adds_nothing(opcode) || opcode == Opcode::SHIFTXA};
  }
  return needs;
}();

constexpr const Needs& needs_of(Opcode opcode) { return kNeeds[static_cast<unsigned>(opcode)]; }

}  // namespace

void MatrixUnit::Issue::apply_address_mode() const {
  const bool pool =
      instruction.opcode() == Opcode::GAPOOL || instruction.opcode() == Opcode::GMPOOL;
  counters.step(config, config.on_wormhole() ? isa::wormhole::MVMUL{instruction.word}.addr_mode()
                        : pool               ? isa::GAPOOL{instruction.word}.addr_mode()
                                             : isa::MVMUL{instruction.word}.addr_mode());
}

// Unless told otherwise, Blackhole's unit takes a bank's format from the unpacker that filled it.
SrcStyle MatrixUnit::Issue::srca_style(const SrcBank& implied_by) const {
  if (config.flag(cfg::FP16A_FORCE_Enable)) return SrcStyle::fp16;
  if (!config.on_wormhole() && !config.flag(cfg::DISABLE_IMPLIED_SRCA_FMT_Base)) {
    return style_of(implied_by.implied_format);
  }
  return style_of(config.flag(cfg::ALU_FORMAT_SPEC_REG_SrcA_override)
                      ? config.format(cfg::ALU_FORMAT_SPEC_REG_SrcA_val)
                      : config.format(cfg::ALU_FORMAT_SPEC_REG0_SrcA));
}

SrcStyle MatrixUnit::Issue::srcb_style() const {
  if (config.flag(cfg::FP16A_FORCE_Enable)) return SrcStyle::fp16;
  if (!config.on_wormhole() && !config.flag(cfg::DISABLE_IMPLIED_SRCB_FMT_Base)) {
    return style_of(b.implied_format);
  }
  return style_of(config.flag(cfg::ALU_FORMAT_SPEC_REG_SrcB_override)
                      ? config.format(cfg::ALU_FORMAT_SPEC_REG_SrcB_val)
                      : config.format(cfg::ALU_FORMAT_SPEC_REG1_SrcB));
}

bool MatrixUnit::Issue::dest_is_32b() const {
  return !config.flag(cfg::FP16A_FORCE_Enable) &&
         (config.flag(cfg::ALU_ACC_CTRL_Fp32_enabled) ||
          config.flag(cfg::ALU_ACC_CTRL_INT8_math_enabled));
}

DestRows MatrixUnit::Issue::dest_rows(uint32_t offset, unsigned count, bool wide) const {
  return DestMapping::from(config).rows(dest_row(offset) & -count, count, wide);
}

InvalidRows MatrixUnit::Issue::invalid_rows_read_as(InvalidRows identity) const {
  return config.flag(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_dst) ? InvalidRows::as_stored : identity;
}

MatrixUnit::MatrixUnit(const sc_core::sc_module_name& name, const MatrixUnitParameters& parameters)
    : sc_module(name), parameters_(parameters), results_(parameters.dest_write_to_read_stall) {}

Admission MatrixUnit::try_issue(const Instruction& instruction, Cycle now) {
  if (needs_of(instruction.opcode()).wormhole && instruction.chip != Generation::wormhole)
    throw_opcode_not_modelled(instruction);
  if (const Stall stall = check_operands(instruction.opcode())) return stall;
  if (in_shadow(instruction.opcode(), now)) return Stall{StallReason::move_shadow};
  return execute(instruction, now);
}

MatrixUnit::Issue MatrixUnit::issue_of(const Instruction& instruction, Cycle now) {
  return issue_of(instruction, now, MatrixConfig(*config, instruction.thread));
}

MatrixUnit::Issue MatrixUnit::issue_of(const Instruction& instruction, Cycle now,
                                       const MatrixConfig& view) {
  return {instruction,
          now,
          view,
          counters_[instruction.thread],
          srca->read(srca->bank_of(SrcSide::matrix)),
          srcb->read(srcb->bank_of(SrcSide::matrix))};
}

// Compiles a busy instruction once for each chip, with its configuration fields' places known.
template <typename Semantics>
[[gnu::noinline]] Stall MatrixUnit::specialised(const Instruction& instruction, Cycle now,
                                                Semantics semantics) {
  return MatrixConfig(*config, instruction.thread)
      .specialised([=, &instruction, this](const MatrixConfig& view) {
        return semantics(*this, issue_of(instruction, now, view));
      });
}

// Instructions wait for the banks that they read. Those that only write a bank do not.
[[gnu::always_inline]] inline Stall MatrixUnit::check_operands(Opcode opcode) {
  const uint32_t operands = needs_of(opcode).operands;
  const auto owned = [](auto& src) { return src->owned_by(SrcSide::matrix, SrcSide::matrix); };
  if (const Stall stall = bit(operands, 0) ? owned(srca) : Stall{}) return stall;
  return bit(operands, 1) ? owned(srcb) : Stall{};
}

[[gnu::always_inline]] inline bool MatrixUnit::in_shadow(Opcode opcode, Cycle now) const {
  if (rarely(now < to_srcb_shadow_end_) && opcode != Opcode::MOVD2B) return true;
  if (rarely(now < to_srca_shadow_end_) && opcode != Opcode::MOVD2A && opcode != Opcode::MOVB2A) {
    return true;
  }
  return now < to_dest_shadow_end_ && needs_of(opcode).waits_for_moves_to_dest;
}

[[gnu::always_inline]] inline Stall MatrixUnit::execute(const Instruction& instruction, Cycle now) {
  switch (instruction.opcode()) {
    case Opcode::MVMUL:
    case Opcode::DOTPV:
    case Opcode::GAPOOL:
      return specialised(instruction, now,
                         [](MatrixUnit& unit, const Issue& issue) { return unit.multiply(issue); });
    case Opcode::ELWADD:
    case Opcode::ELWSUB:
    case Opcode::ELWMUL:
      return specialised(instruction, now, [](MatrixUnit& unit, const Issue& issue) {
        return unit.element_wise(issue);
      });
    case Opcode::MOVA2D:
    case Opcode::MOVDBGA2D:
      return specialised(instruction, now, [](MatrixUnit& unit, const Issue& issue) {
        return unit.move_srca_to_dest(issue);
      });
    case Opcode::MOVB2D:
      return specialised(instruction, now, [](MatrixUnit& unit, const Issue& issue) {
        return unit.move_srcb_to_dest(issue);
      });
    default: return execute_other(instruction, now);
  }
}

[[gnu::noinline]] Stall MatrixUnit::execute_other(const Instruction& instruction, Cycle now) {
  const Issue issue = issue_of(instruction, now);
  switch (instruction.opcode()) {
    case Opcode::GMPOOL: return max_pool(issue);
    case Opcode::MOVD2A:
    case Opcode::MOVD2B: return move_from_dest(issue);
    case Opcode::MOVB2A: return move_srcb_to_srca(issue);
    case Opcode::TRNSPSRCB: return transpose_srcb(issue);
    case Opcode::SHIFTXA: return shift_srca(issue);
    case Opcode::SHIFTXB: return shift_srcb(issue);
    default:
      if (adds_nothing(issue.instruction.opcode())) return add_nothing(issue);
      if (const Stall stall = claim(issue, parameters_.control_latency)) return stall;
      control(issue);
      return {};
  }
}

// The last checks before an instruction issues; `rows` are those that it accesses in DEST.
Stall MatrixUnit::claim(const Issue& issue, uint32_t latency, const DestRows* rows, Access access,
                        uint32_t port_cycles) {
  const unsigned thread = issue.instruction.thread;
  if (rows != nullptr) {
    if (access == Access::read && results_.blocks_read(*rows, issue.now)) {
      // It waits at the head of the unit, and holds up the other threads.
      if (port_.grant(thread, issue.now)) port_.keep_turn(thread, issue.now);
      return {StallReason::dest_hazard};
    }
    if (dest->is_reserved(DestClient::vector, *rows, issue.now)) return {StallReason::dest_half};
  }
  if (!port_.grant(thread, issue.now)) return {StallReason::unit_busy};
  port_.occupy(thread, issue.now + port_cycles);
  busy_cycles_ += port_cycles;
  announce_activity(observer_, Part::matrix, port_cycles, StallReason::idle, &issue.instruction);
  drained_at_[thread] = std::max(drained_at_[thread], issue.now + latency);
  if (observer_ != nullptr) {
    announce(issue, operands_of(issue.instruction.opcode()), event::SrcAction::What::read);
    observer_->on(event::Completion{issue.instruction, issue.now + latency});
  }
  return {};
}

ResultPipeline::Result& MatrixUnit::launch(const Issue& issue, const DestRows& rows,
                                           uint32_t latency) {
  const bool was_idle = results_.empty();
  ResultPipeline::Result& result = results_.launch(rows, latency, issue.now);
  Cycle& drained_at = drained_at_[issue.instruction.thread];
  drained_at = std::max(drained_at, result.due);
  dest->reserve(DestClient::matrix, rows, result.due);
  if (was_idle) wake_at(result.due);
  return result;
}

// Bit 0 of `which` moves on from the SrcA bank, and bit 1 from the SrcB bank.
[[gnu::noinline]] void MatrixUnit::release_banks(const Instruction& instruction, uint32_t which) {
  const MatrixConfig view(*config, instruction.thread);
  const auto release = [&](auto& src, uint32_t named, bool keep_ownership) {
    if (!keep_ownership) {
      announce(instruction, named, event::SrcAction::What::release);
      src->give_away(SrcSide::matrix);
    }
    announce(instruction, named, event::SrcAction::What::flip);
    src->flip(SrcSide::matrix);
  };
  if (bit(which, 0)) release(srca, 0b01, view.flag(cfg::CLR_DVALID_SrcA_Disable));
  if (bit(which, 1)) release(srcb, 0b10, view.flag(cfg::CLR_DVALID_SrcB_Disable));
}

Stall MatrixUnit::drained(unsigned thread, Cycle now) {
  return now < drained_at_[thread] ? Stall{StallReason::matrix_drain} : Stall{};
}

[[gnu::flatten]] Cycle MatrixUnit::step(Cycle now) {
  return results_.land(*dest, now, observer_, tape_);
}

}  // namespace tensim
