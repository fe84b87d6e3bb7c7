#include "models/tensix/scalar/scalar_unit.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

using isa::Opcode;

bool may_wait(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::ATCAS:
    case Opcode::ATINCGETPTR:
    case Opcode::FLUSHDMA: return true;
    case Opcode::STOREIND: {
      const isa::STOREIND operands{instruction.word};
      return operands.mem_hier_sel() == 0 && operands.size_sel() == 0;  // To SrcA or SrcB.
    }
    default: return false;
  }
}

uint32_t compute(Opcode opcode, uint32_t mode, uint32_t a, uint32_t b) {
  const auto by_mode = [mode](std::initializer_list<uint32_t> results) {
    if (mode >= results.size()) throw_undefined("a reserved mode of a GPR instruction");
    return results.begin()[mode];
  };
  switch (opcode) {
    case Opcode::ADDDMAREG: return a + b;
    case Opcode::SUBDMAREG: return a - b;
    case Opcode::MULDMAREG: return (a & 0xFFFF) * (b & 0xFFFF);
    case Opcode::BITWOPDMAREG: return by_mode({a & b, a | b, a ^ b});
    case Opcode::SHIFTDMAREG: return by_mode({a << (b & 31), a >> (b & 31)});
    default: return by_mode({a > b, a < b, a == b});
  }
}

}  // namespace

ScalarUnit::ScalarUnit(const sc_core::sc_module_name& name, const ScalarUnitParameters& parameters)
    : sc_module(name), parameters_(parameters) {}

Admission ScalarUnit::try_issue(const Instruction& instruction, Cycle now) {
  const unsigned thread = instruction.thread;
  if (resident_ && resident_->thread == thread) return continue_resident(instruction, now);
  const Opcode opcode = instruction.opcode();
  const bool paced = opcode == Opcode::ATINCGET || opcode == Opcode::ATSWAP;
  if (paced && now < next_atomic_at_) return Stall{StallReason::unit_busy};
  if (!port_.grant(thread, now)) {
    return Stall{StallReason::unit_busy, resident_ ? &resident_left_ : nullptr};
  }
  if (may_wait(instruction)) {
    resident_ = Resident{thread, now};
    port_.occupy(thread, kNever);
    announce_activity(observer_, Part::scalar_unit, 0, StallReason::none, &instruction);
    return continue_resident(instruction, now);
  }
  if (paced) next_atomic_at_ = now + parameters_.atomic_interval;
  const uint32_t cycles = start(instruction, now);
  port_.occupy(thread, now + cycles);
  busy_cycles_ += cycles;
  announce_activity(observer_, Part::scalar_unit, cycles, StallReason::idle, &instruction);
  return Admission::holding_thread(result_ ? result_->due - now : cycles);
}

// Returns the cycles for which the unit is held. So is the thread, unless a result comes sooner.
uint32_t ScalarUnit::start(const Instruction& instruction, Cycle now) {
  switch (instruction.opcode()) {
    case Opcode::DMANOP: return parameters_.set_cycles;
    case Opcode::SETDMAREG: {
      const isa::SETDMAREG operands{instruction.word};
      if (operands.set_signals_mode() != 0) {
        set_from_signals(instruction);
      } else {
        write_half(instruction.thread, operands.half_gpr(),
                   operands.payload_sig_sel_size() << 14 | operands.payload_sig_sel());
      }
      return parameters_.set_cycles;
    }
    case Opcode::ADDDMAREG:
    case Opcode::SUBDMAREG:
    case Opcode::MULDMAREG:
    case Opcode::BITWOPDMAREG:
    case Opcode::SHIFTDMAREG:
    case Opcode::CMPDMAREG: return start_arithmetic(instruction, now);
    case Opcode::REG2FLOP: return finish_after(parameters_.flop_cycles, instruction, 0, now);
    case Opcode::LOADREG:
    case Opcode::STOREREG:
    case Opcode::LOADIND:
    case Opcode::STOREIND:
    case Opcode::ATINCGET:
    case Opcode::ATSWAP: return send(request_of(instruction), now);
    default: throw_opcode_not_modelled(instruction);
  }
}

uint32_t ScalarUnit::start_arithmetic(const Instruction& instruction, Cycle now) {
  const isa::CMPDMAREG operands{instruction.word};  // The six share one layout.
  const unsigned thread = instruction.thread;
  const bool immediate = operands.b_is_immediate() != 0;
  const uint32_t a = gprs->read(thread, operands.gpr_a());
  const uint32_t b = immediate ? operands.gpr_b() : gprs->read(thread, operands.gpr_b());
  // One read fetches an aligned group of four GPRs.
  const bool one_read = immediate || operands.gpr_a() / 4 == operands.gpr_b() / 4;
  const uint32_t cycles =
      parameters_.arithmetic_cycles + (one_read ? 0 : parameters_.far_operand_cycles);
  finish_after(cycles - std::min(parameters_.arithmetic_overlap, cycles - 1), instruction,
               compute(instruction.opcode(), operands.op_sel(), a, b), now);
  return cycles;
}

uint32_t ScalarUnit::finish_after(uint32_t cycles, const Instruction& instruction, uint32_t value,
                                  Cycle now) {
  result_ = Result{instruction, value, now + cycles};
  in_flight_.enter(instruction.thread);
  wake();
  return cycles;
}

Admission ScalarUnit::continue_resident(const Instruction& instruction, Cycle now) {
  if (const Stall stall = try_finish_resident(instruction, now)) return stall;
  port_.occupy(instruction.thread, now + 1);
  busy_cycles_ += now + 1 - resident_->since;
  announce_activity(observer_, Part::scalar_unit, 1, StallReason::idle, &instruction);
  resident_.reset();
  resident_left_.wake_all();
  return {};
}

Stall ScalarUnit::try_finish_resident(const Instruction& instruction, Cycle now) {
  const Opcode opcode = instruction.opcode();
  if (opcode == Opcode::ATCAS || opcode == Opcode::ATINCGETPTR)
    return attempt_atomic(instruction, now);
  const bool flushes = opcode == Opcode::FLUSHDMA;
  if (now + 1 <
      resident_->since + (flushes ? parameters_.flop_cycles : parameters_.memory_cycles)) {
    return {StallReason::unit_busy};
  }
  return flushes ? flushed(instruction, now) : try_store_to_src(instruction);
}

// FLUSHDMA has the first four of STALLWAIT's conditions.
Stall ScalarUnit::flushed(const Instruction& instruction, Cycle now) {
  const unsigned thread = instruction.thread;
  const std::array<Stall, 4> conditions = {drained(thread, now), unpacker0->drained(thread, now),
                                           unpacker1->drained(thread, now),
                                           packer->packer_drained(0, thread)};
  const uint32_t selected = isa::FLUSHDMA{instruction.word}.flush_spec();
  for (unsigned i = 0; i < conditions.size(); ++i) {
    if (conditions[i] && (selected == 0 || bit(selected, i))) return conditions[i];
  }
  return {};
}

Stall ScalarUnit::drained(unsigned thread, Cycle /*now*/) {
  return in_flight_.drained(thread, StallReason::scalar_drain);
}

Cycle ScalarUnit::step(Cycle now) {
  if (result_ && result_->due <= now) {
    const Instruction& instruction = result_->instruction;
    if (instruction.opcode() != Opcode::REG2FLOP) {
      gprs->write(instruction.thread, isa::CMPDMAREG{instruction.word}.gpr_result(),
                  result_->value);
    } else if (bit(isa::REG2FLOP{instruction.word}.target_sel(), 1)) {
      move_to_adc(instruction);
    } else {
      on_behalf_of(instruction, now, [&] { move_to_config(instruction); });
    }
    if (observer_ != nullptr) observer_->on(event::Completion{instruction, now});
    in_flight_.leave(instruction.thread);
    result_.reset();
  }
  for (; !requests_.empty() && requests_.front().due <= now; requests_.pop_front()) {
    MemoryRequest& request = requests_.front();
    on_behalf_of(request.instruction, now, [&] { complete(request, now); });
    if (observer_ != nullptr) observer_->on(event::Completion{request.instruction, now});
    in_flight_.leave(request.instruction.thread);
  }
  return std::min(result_ ? result_->due : kNever,
                  requests_.empty() ? kNever : requests_.front().due);
}

// The aligned group of four around a GPR.
ScalarUnit::Quad ScalarUnit::read_quad(unsigned thread, unsigned gpr) const {
  Quad values{};
  for (unsigned i = 0; i < values.size(); ++i) values[i] = gprs->read(thread, gpr / 4 * 4 + i);
  return values;
}

uint32_t ScalarUnit::read_half(unsigned thread, unsigned half) const {
  return bits(gprs->read(thread, half / 2), half % 2 * 16, 16);
}

void ScalarUnit::write_half(unsigned thread, unsigned half, uint32_t value) {
  const unsigned shift = half % 2 * 16;
  const uint32_t other = gprs->read(thread, half / 2) & ~(0xFFFFU << shift);
  gprs->write(thread, half / 2, other | (value & 0xFFFF) << shift);
}

}  // namespace tensim
