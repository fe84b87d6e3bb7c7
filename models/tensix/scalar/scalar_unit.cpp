#include "models/tensix/scalar/scalar_unit.hpp"

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"

namespace tensim {
namespace {

using isa::Opcode;

constexpr uint32_t kRegisterWindow = map::kLocalRam;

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
  if (!port_.grant(instruction.thread, now)) return Stall{StallReason::unit_busy};
  const uint32_t cycles = start(instruction, now);
  port_.occupy(instruction.thread, now + cycles);
  busy_cycles_ += cycles;
  return Admission::holding_thread(cycles);
}

// Returns the cycles for which the unit and the thread are held.
uint32_t ScalarUnit::start(const Instruction& instruction, Cycle now) {
  switch (instruction.opcode()) {
    case Opcode::DMANOP: return parameters_.set_cycles;
    case Opcode::SETDMAREG: {
      const isa::SETDMAREG operands{instruction.word};
      if (operands.set_signals_mode() != 0) throw_not_modelled("SETDMAREG from packer signals");
      write_half(instruction.thread, operands.half_gpr(),
                 operands.payload_sig_sel_size() << 14 | operands.payload_sig_sel());
      return parameters_.set_cycles;
    }
    case Opcode::ADDDMAREG:
    case Opcode::SUBDMAREG:
    case Opcode::MULDMAREG:
    case Opcode::BITWOPDMAREG:
    case Opcode::SHIFTDMAREG:
    case Opcode::CMPDMAREG: return start_arithmetic(instruction, now);
    case Opcode::LOADREG:
    case Opcode::STOREREG: {
      const isa::STOREREG operands{instruction.word};
      const bool is_store = instruction.opcode() == Opcode::STOREREG;
      const uint32_t address = kRegisterWindow + 4 * operands.reg_addr();
      return send({instruction, is_store, false, address, 4, operands.gpr_data()}, now);
    }
    case Opcode::LOADIND:
    case Opcode::STOREIND: return send(indirect_request(instruction), now);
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
  const uint32_t value = compute(instruction.opcode(), operands.op_sel(), a, b);
  result_ = Result{thread, operands.gpr_result(), value, now + cycles};
  in_flight_.enter(thread);
  wake();
  return cycles;
}

// The address is a GPR plus half of another, and that half then steps on.
ScalarUnit::MemoryRequest ScalarUnit::indirect_request(const Instruction& instruction) {
  constexpr std::array<uint32_t, 4> kOffsetSteps = {0, 2, 4, 16};
  constexpr std::array<uint32_t, 4> kSizes = {16, 4, 2, 1};
  const isa::STOREIND operands{instruction.word};
  const bool is_store = instruction.opcode() == Opcode::STOREIND;
  const bool in_l1 = !is_store || operands.mem_hier_sel() != 0;
  if (!in_l1 && operands.size_sel() == 0) throw_not_modelled("STOREIND to SrcA or SrcB");

  const uint64_t base = gprs->read(instruction.thread, operands.gpr_address());
  const uint32_t offset = read_half(instruction.thread, operands.offset_index());
  write_half(instruction.thread, operands.offset_index(),
             offset + kOffsetSteps[operands.auto_inc_spec()]);
  if (!in_l1) {
    const uint64_t address = kRegisterWindow + ((base + offset / 16) & 0xFFFFC);
    return {instruction, true, false, address, 4, operands.gpr_data()};
  }
  const uint32_t bytes = kSizes[is_store ? operands.size_sel() * 2 + operands.reg_size_sel()
                                         : isa::LOADIND{instruction.word}.size_sel()];
  const unsigned gpr = bytes == 16 ? operands.gpr_data() & ~3U : operands.gpr_data();
  return {instruction, is_store, true, (base * 16 + offset) / bytes * bytes, bytes, gpr};
}

uint32_t ScalarUnit::send(MemoryRequest request, Cycle now) {
  for (uint32_t i = 0; request.is_store && 4 * i < request.bytes; ++i) {
    request.data[i] = gprs->read(request.instruction.thread, request.gpr + i);
  }
  request.due = now + parameters_.memory_latency;
  requests_.push_back(request);
  in_flight_.enter(request.instruction.thread);
  wake();
  return parameters_.memory_cycles;
}

void ScalarUnit::complete(MemoryRequest& request, Cycle now) {
  const unsigned thread = request.instruction.thread;
  const auto address = static_cast<uint32_t>(request.address);
  if (request.is_store && request.in_l1) {
    l1->write(request.address, bytes_of(request.data, request.bytes));
  } else if (request.is_store) {
    registers->write_register(address, request.data[0]);
  } else if (request.in_l1) {
    // A narrow load keeps the rest of its GPR.
    request.data[0] = gprs->read(thread, request.gpr);
    std::memcpy(request.data.data(), l1->view(request.address, request.bytes).data(),
                request.bytes);
    for (uint32_t i = 0; 4 * i < request.bytes; ++i) {
      gprs->write(thread, request.gpr + i, request.data[i]);
    }
  } else {
    gprs->write(thread, request.gpr, registers->read_register(address, now));
  }
}

Stall ScalarUnit::drained(unsigned thread, Cycle /*now*/) {
  return in_flight_.drained(thread, StallReason::scalar_drain);
}

Cycle ScalarUnit::step(Cycle now) {
  if (result_ && result_->due <= now) {
    gprs->write(result_->thread, result_->gpr, result_->value);
    in_flight_.leave(result_->thread);
    result_.reset();
  }
  for (; !requests_.empty() && requests_.front().due <= now; requests_.pop_front()) {
    MemoryRequest& request = requests_.front();
    on_behalf_of(request.instruction, now, [&] { complete(request, now); });
    in_flight_.leave(request.instruction.thread);
  }
  return std::min(result_ ? result_->due : kNever,
                  requests_.empty() ? kNever : requests_.front().due);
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
