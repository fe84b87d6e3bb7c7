#include "sim/check/rules/vector_latency.hpp"

#include <fmt/format.h>

#include <bit>

#include "models/tensix/sfpu/interlock.hpp"

namespace tensim::check {
namespace {

using sfpu::RegisterSet;

constexpr Hazard kReadTooSoon{
    "latency", Severity::error,
    "as the very next instruction, and the hardware does not stall this pair",
    "put an SFPNOP between them; RISC-V instructions guarantee no gap"};
constexpr Hazard kMacroResultTooSoon{
    "latency", Severity::warning,
    "a cycle after, unless the thread happens to stall; nothing waits for what a macro schedules",
    "add an SFPNOP, or change the macro's delay"};
constexpr Hazard kMacroNeedsSpacing{"latency", Severity::warning,
                                    "in an order that changes if the thread stalls between them",
                                    "use another register, let the macro's delays count "
                                    "instructions, or issue both from one REPLAY"};

// What the interlock looks at, and what it misses.
RegisterSet true_reads(const sfpu::Operation& op) {
  using isa::Opcode;
  const RegisterSet b = 1U << op.vb;
  const RegisterSet c = 1U << op.vc;
  const RegisterSet d = 1U << op.vd;
  switch (op.opcode()) {
    case Opcode::SFPNOP: return 0;
    case Opcode::SFPIADD: return op.has(1) ? c : c | b;
    case Opcode::SFPSHFT: return !op.has(1) ? c | b : op.has(4) ? c : b;
    case Opcode::SFPAND:
    case Opcode::SFPOR: return b | c;
    case Opcode::SFPSWAP: return c | d;
    case Opcode::SFPCONFIG: return op.has(1) && op.vd >= 4 ? 0 : 1;
    case Opcode::SFP_STOCH_RND: return (op.modifier & 6) == 4 && !op.has(8) ? b | c : c;
    case Opcode::SFPSETCC: return op.has(1) || op.has(8) ? 0 : c;
    case Opcode::SFPMOV: return op.has(8) ? 0 : c;
    case Opcode::SFPSHFT2:
      switch (op.shuffle()) {
        case sfpu::Shuffle::copy4: return 0b1110;
        case sfpu::Shuffle::chained_copy4: return 0b1111;
        case sfpu::Shuffle::rotate_and_copy4: return 0b1110 | c;
        case sfpu::Shuffle::shift_bits_by_register: return b | c;
        case sfpu::Shuffle::shift_bits_by_immediate: return b;
        default: return c;
      }
    case Opcode::SFPMAD:
    case Opcode::SFPADD:
    case Opcode::SFPMUL:  // An indirect operand could be any register, so it is left out.
      return (op.has(sfpu::kIndirectVa) ? 1U << 7 : 1U << op.va) | b | c;
    default: return sfpu::apparent_reads(op);
  }
}

// Of the general registers and the staging one.
RegisterSet result_register(const sfpu::Operation& op) {
  using isa::Opcode;
  constexpr RegisterSet kWritable = 0x100FF;
  switch (op.opcode()) {
    case Opcode::SFPNOP:
    case Opcode::SFPSTORE:
    case Opcode::SFPCONFIG:
    case Opcode::SFPSETCC:
    case Opcode::SFPENCC:
    case Opcode::SFPCOMPC:
    case Opcode::SFPPUSHC:
    case Opcode::SFPPOPC: return 0;
    default:
      if (op.unit == sfpu::SubUnit::multiply && op.has(sfpu::kIndirectVd)) return 0;
      if (op.opcode() == Opcode::SFPSHFT2 && op.shuffle() == sfpu::Shuffle::rotate_and_copy4)
        return 1U << 3;
      return 1U << op.vd & kWritable;
  }
}

std::string register_name(RegisterSet registers) {
  return fmt::format("LReg {}", std::countr_zero(registers));
}

}  // namespace

void VectorLatencyRule::issue(const Touch& touch, uint32_t push_number) {
  const Step step{touch, push_number, sfpu::decode(touch.word, traits_), touch.time, false, false};
  std::optional<Step>& previous = two_cycle_[touch.thread()];
  if (previous && node_.follows_directly(previous->touch, touch)) {
    const RegisterSet result = result_register(previous->op);
    const bool stalls = traits_.interlocks && (sfpu::apparent_reads(step.op) & result) != 0;
    if (!stalls && (true_reads(step.op) & result) != 0) {
      node_.log.report(kReadTooSoon, {previous->touch, "writes"}, {touch, "reads"},
                       [=] { return register_name(result); });
    }
  }
  previous.reset();
  if (step.op.unit == sfpu::SubUnit::multiply ||
      (!traits_.interlocks && step.op.shuffles_within_rows()))
    previous = step;
  if (scheduled_.empty()) return;
  std::erase_if(scheduled_, [&](const Step& old) {
    return !old.touch.same_agent(touch) || old.slot + 1 < touch.time ||
           old.touch.time <= node_.thread(touch.thread()).clock()[touch.lane];
  });
  check_against_macros(step);
}

void VectorLatencyRule::schedule(const Touch& touch, uint32_t push_number,
                                 const sfpu::MacroStep& step) {
  const Step scheduled{touch,
                       push_number,
                       step.op.value(),
                       touch.time + 1 + step.delay,
                       true,
                       !step.counts_instructions};
  check_against_macros(scheduled);
  scheduled_.push_back(scheduled);
}

// A step that counts cycles stays where it is when the thread stalls, and what issues later moves.
void VectorLatencyRule::check_against_macros(const Step& step) {
  for (const Step& earlier : scheduled_) {
    if (earlier.touch.time == step.touch.time) continue;
    const RegisterSet result = result_register(earlier.op);
    const RegisterSet read_after = result & true_reads(step.op);
    const RegisterSet overwritten = result_register(step.op) & true_reads(earlier.op);
    const bool multiplies = earlier.op.unit == sfpu::SubUnit::multiply;
    const auto found = [&](const Hazard& hazard, RegisterSet registers, std::string_view first,
                           std::string_view second) {
      node_.log.report(hazard, {earlier.touch, first}, {step.touch, second},
                       [=] { return register_name(registers); });
    };
    if (!earlier.counts_cycles) {
      // The other way round: the later one's step comes sooner, by instructions, in a stall.
      if (step.is_scheduled && step.counts_cycles && overwritten != 0 &&
          earlier.slot > step.touch.time + 1 && earlier.slot <= step.slot + 1)
        found(kMacroNeedsSpacing, overwritten, "schedules a read of", "schedules a write of");
    } else if (earlier.push_number != step.push_number && read_after != 0) {
      if (step.slot <= earlier.slot) {
        found(kMacroNeedsSpacing, read_after, "schedules a write of", "reads");
      } else if (multiplies && step.slot == earlier.slot + 1) {
        found(kMacroResultTooSoon, read_after, "schedules a write of", "reads");
      }
    }
  }
}

}  // namespace tensim::check
