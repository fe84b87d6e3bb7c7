// The scalar unit's loads, stores and atomics.
#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "models/tensix/scalar/scalar_unit.hpp"

namespace tensim {

using isa::Opcode;

// A store takes its data as it issues.
ScalarUnit::MemoryRequest ScalarUnit::request_of(const Instruction& instruction) {
  using Kind = MemoryRequest::Kind;
  const unsigned thread = instruction.thread;
  const isa::STOREIND indirect{instruction.word};  // The atomics name their data alike.
  const unsigned gpr = indirect.gpr_data();
  switch (instruction.opcode()) {
    case Opcode::LOADREG:
    case Opcode::STOREREG: {
      const isa::STOREREG operands{instruction.word};
      return register_request(instruction, 4 * operands.reg_addr(), operands.gpr_data());
    }
    case Opcode::ATINCGET: {
      const uint64_t address =
          atomic_line_of(instruction) + 4 * isa::ATINCGET{instruction.word}.sel32b();
      return {instruction, Kind::increment, true, address, 4, gpr, {gprs->read(thread, gpr)}};
    }
    case Opcode::ATSWAP: {
      constexpr unsigned kOneGprOnly = 22;
      Quad data = read_quad(thread, gpr);
      for (unsigned i = 0; i < data.size(); ++i) {
        if (bit(instruction.word, kOneGprOnly) && i != gpr % 4) data[i] = 0;
      }
      return {instruction, Kind::store_halves, true, atomic_line_of(instruction), 16, gpr, data};
    }
    default: break;
  }

  constexpr std::array<uint32_t, 4> kSizes = {16, 4, 2, 1};
  const bool is_store = instruction.opcode() == Opcode::STOREIND;
  const auto [base, offset] = take_indirect_address(instruction);
  if (is_store && indirect.mem_hier_sel() == 0) {
    return register_request(instruction, (base + offset / 16) & 0xFFFFC, gpr);
  }
  const uint32_t bytes = kSizes[is_store ? indirect.size_sel() * 2 + indirect.reg_size_sel()
                                         : isa::LOADIND{instruction.word}.size_sel()];
  return {instruction,
          is_store ? Kind::store : Kind::load,
          true,
          (base * 16 + offset) / bytes * bytes,
          bytes,
          bytes == 16 ? gpr & ~3U : gpr,
          bytes == 16 ? read_quad(thread, gpr) : Quad{gprs->read(thread, gpr)}};
}

ScalarUnit::MemoryRequest ScalarUnit::register_request(const Instruction& instruction,
                                                       uint32_t offset, unsigned gpr) {
  const auto kind = instruction.opcode() == Opcode::LOADREG ? MemoryRequest::Kind::load
                                                            : MemoryRequest::Kind::store;
  const uint32_t address = map::kLocalRam + offset;
  if (address < map::kTdmaRegisters) {
    throw_undefined(fmt::format("the scalar unit cannot reach address {:#x}", address));
  }
  return {instruction, kind, false, address, 4, gpr, {gprs->read(instruction.thread, gpr)}};
}

// The address comes from a GPR and half of another, and that half then steps on.
ScalarUnit::IndirectAddress ScalarUnit::take_indirect_address(const Instruction& instruction) {
  constexpr std::array<uint32_t, 4> kOffsetSteps = {0, 2, 4, 16};
  const isa::STOREIND operands{instruction.word};
  const IndirectAddress address{gprs->read(instruction.thread, operands.gpr_address()),
                                read_half(instruction.thread, operands.offset_index())};
  write_half(instruction.thread, operands.offset_index(),
             address.offset + kOffsetSteps[operands.auto_inc_spec()]);
  return address;
}

uint64_t ScalarUnit::atomic_line_of(const Instruction& instruction) const {
  const isa::ATCAS operands{instruction.word};  // All four agree in these fields.
  if (operands.mem_hier_sel() != 0) throw_not_modelled("a Tensix atomic with bit 23 set");
  return uint64_t{gprs->read(instruction.thread, operands.gpr_address())} * 16;
}

uint32_t ScalarUnit::send(MemoryRequest request, Cycle now) {
  request.due = now + parameters_.memory_latency + jitter_.delay();
  requests_.push_back(request);
  in_flight_.enter(request.instruction.thread);
  wake();
  return parameters_.memory_cycles;
}

void ScalarUnit::complete(MemoryRequest& request, Cycle now) {
  using Kind = MemoryRequest::Kind;
  const unsigned thread = request.instruction.thread;
  if (observer_ != nullptr) {
    const event::Use use = request.kind == Kind::load        ? event::Use::read
                           : request.kind == Kind::increment ? event::Use::update
                                                             : event::Use::write;
    observer_->on(event::UnitAccess{request.instruction, request.address, request.bytes, use,
                                    request.data[0]});
  }
  if (!request.in_l1) {
    const auto address = static_cast<uint32_t>(request.address);
    if (request.kind == Kind::store) return registers->write_register(address, request.data[0]);
    return gprs->write(thread, request.gpr, registers->read_register(address, now));
  }
  switch (request.kind) {
    case Kind::store: return l1->write(request.address, bytes_of(request.data, request.bytes));
    case Kind::increment: {
      const unsigned width = isa::ATINCGET{request.instruction.word}.wrap_val() + 1;
      return gprs->write(thread, request.gpr,
                         add_to_low_bits(request.address, request.data[0], width));
    }
    case Kind::store_halves:
      for (unsigned half = 0; half < 8; ++half) {
        if (bit(isa::ATSWAP{request.instruction.word}.swap_mask(), half))
          l1->write(request.address + 2 * half, bytes_of(request.data).subspan(2 * half, 2));
      }
      return;
    case Kind::load:
      // A narrow load keeps the rest of its GPR.
      request.data[0] = gprs->read(thread, request.gpr);
      std::memcpy(request.data.data(), l1->view(request.address, request.bytes).data(),
                  request.bytes);
      for (uint32_t i = 0; 4 * i < request.bytes; ++i) {
        gprs->write(thread, request.gpr + i, request.data[i]);
      }
  }
}

// Returns the old word.
uint32_t ScalarUnit::add_to_low_bits(uint64_t address, uint32_t addend, unsigned width) {
  const auto old = load_as<uint32_t>(l1->view(address, 4).data());
  const auto mask = static_cast<uint32_t>((uint64_t{1} << width) - 1);
  l1->write(address, bytes_of((old & ~mask) | ((old + addend) & mask)));
  return old;
}

// ATCAS and ATINCGETPTR try at a fixed interval. Attempts that must fail are slept through, so that
// a wait without end shows as a deadlock.
Stall ScalarUnit::attempt_atomic(const Instruction& instruction, Cycle now) {
  if (!resident_->l1_unchanged) {
    const bool attempt_ends = (now + 1 - resident_->since) % parameters_.atomic_attempt_cycles == 0;
    if (!attempt_ends || !requests_.empty()) return {StallReason::l1_condition};
    const uint64_t line = atomic_line_of(instruction);
    if (instruction.opcode() == Opcode::ATCAS ? compare_and_set(instruction, line)
                                              : step_fifo_pointer(instruction, line)) {
      if (observer_ != nullptr)
        observer_->on(event::UnitAccess{instruction, line, sizeof(Quad), event::Use::update});
      return {};
    }
    l1->watch(line, *this);
    resident_->l1_unchanged = true;
  }
  return {StallReason::l1_condition, &l1_changed_};
}

void ScalarUnit::before_change() {
  if (resident_) resident_->l1_unchanged = false;
  l1_changed_.wake_all();
}

bool ScalarUnit::compare_and_set(const Instruction& instruction, uint64_t line) {
  const isa::ATCAS operands{instruction.word};
  const uint64_t address = line + 4 * operands.sel32b();
  if (load_as<uint32_t>(l1->view(address, 4).data()) != operands.cmp_val()) return false;
  l1->write(address, bytes_of(operands.swap_val()));
  return true;
}

// The line starts with a FIFO's read and write pointers. An odd word pushes and an even one pops.
bool ScalarUnit::step_fifo_pointer(const Instruction& instruction, uint64_t line) {
  const isa::ATINCGETPTR operands{instruction.word};
  const auto pointers = load_as<Quad>(l1->view(line, sizeof(Quad)).data());
  const uint32_t held = pointers[1] - pointers[0];
  const uint32_t capacity = 1U << (operands.wrap_val() + 15) % 16;
  const bool pushes = bit(operands.sel32b(), 0);
  if (pushes ? held != 0 && held % capacity == 0 : held == 0) return false;
  const uint32_t step = operands.no_incr() != 0 ? 0 : 1U << operands.incr_val();
  gprs->write(instruction.thread, operands.gpr_data(),
              add_to_low_bits(line + 4 * operands.sel32b(), step, operands.wrap_val()));
  return true;
}

}  // namespace tensim
