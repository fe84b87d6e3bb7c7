#include "sim/check/lookahead.hpp"

#include <algorithm>
#include <utility>

#include "models/common/bits.hpp"
#include "models/isa/memory_map.hpp"
#include "models/riscv/bus_access.hpp"
#include "models/riscv/integer_ops.hpp"

namespace tensim::check {
namespace {

using riscv::Format;
using riscv::Op;

constexpr unsigned kMostInstructions = 12;

std::optional<uint32_t> word_in(std::span<const uint8_t> memory, uint32_t offset) {
  if (offset >= memory.size()) return std::nullopt;
  return load_as<uint32_t>(&memory[offset & ~3U]);
}

struct FirstTest {
  bool found = false;
  std::optional<bool> taken = {};
};

// Runs the core's code on a copy of its registers, up to the first branch on the loaded value.
FirstTest find_test(const event::CoreLoad& load, uint32_t word, Generation chip) {
  std::array<uint32_t, 32> x{};
  std::ranges::copy(load.registers, x.begin());
  uint32_t derived = 0;  // A bit for each register.
  uint32_t unknown = 0;
  uint32_t pc = load.access.pc;
  for (unsigned count = 0; count < kMostInstructions && (count == 0 || derived != 0); ++count) {
    const std::optional<uint32_t> fetched = word_in(load.l1, pc);
    if (!fetched) return {true};  // Code that cannot be seen gets the benefit of the doubt.
    const riscv::Decoded next = riscv::decode(*fetched, chip);
    if ((next.rd | next.rs1 | next.rs2) >= x.size()) return {};
    const uint32_t inputs = 1U << next.rs1 | 1U << next.rs2;
    const auto set = [&](uint32_t value, bool is_derived, bool is_unknown) {
      if (next.rd == 0) return;
      x[next.rd] = value;
      derived = (derived & ~(1U << next.rd)) | uint32_t{is_derived} << next.rd;
      unknown = (unknown & ~(1U << next.rd)) | uint32_t{is_unknown} << next.rd;
    };
    const uint32_t a = x[next.rs1];
    const uint32_t here = std::exchange(pc, pc + 4);
    switch (next.format) {
      case Format::branch: {
        const bool taken = riscv::branch_taken(next.op, a, x[next.rs2]);
        if ((inputs & derived) != 0)
          return {true, (inputs & unknown) == 0 ? std::optional(taken) : std::nullopt};
        if ((inputs & unknown) != 0) return {};
        if (taken) pc = here + next.immediate;
        break;
      }
      case Format::jump:
        set(pc, false, false);
        pc = here + next.immediate;
        break;
      case Format::load: {
        const uint32_t address = a + next.immediate;
        if (next.op == Op::jalr) {
          set(pc, false, false);
          pc = address & ~1U;
          break;
        }
        const std::optional<uint32_t> loaded =
            count == 0 ? word : word_in(load.local_ram, address - map::kLocalRam);
        set(riscv::extend_loaded(next, loaded.value_or(0) >> address % 4 * 8), count == 0,
            !loaded || (inputs & (unknown | derived)) != 0);
        break;
      }
      case Format::registers:
      case Format::immediate:
      case Format::shift:
      case Format::unary:
      case Format::upper: {
        const uint32_t b = next.format == Format::registers ? x[next.rs2] : next.immediate;
        set(riscv::compute(next.op, a, next.op == Op::auipc ? here + b : b),
            (inputs & derived) != 0, (inputs & unknown) != 0);
        break;
      }
      default: set(0, false, true);
    }
  }
  return {};
}

}  // namespace

bool is_tested(const event::CoreLoad& load, Generation chip) {
  return find_test(load, load.word, chip).found;
}

std::optional<bool> branch_for(const event::CoreLoad& load, uint32_t word, Generation chip) {
  return find_test(load, word, chip).taken;
}

bool TestedLoads::operator()(const event::CoreLoad& load, Generation chip) {
  const uint32_t pc = load.access.pc;
  const uint32_t instruction = word_in(load.l1, pc).value_or(0);
  Entry& entry = entries_[(pc / 4 + 51 * index_of(load.access.core)) % entries_.size()];
  if (entry.pc != pc || entry.instruction != instruction)
    entry = {pc, instruction, is_tested(load, chip)};
  return entry.tested;
}

}  // namespace tensim::check
