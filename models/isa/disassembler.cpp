#include "models/isa/disassembler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "models/isa/operands.hpp"

namespace tensim::isa {
namespace {

struct Encoding {
  const char* mnemonic = nullptr;
  Unit unit = Unit::none;
  std::array<Operand, 13> operands{};
};
using Table = std::array<Encoding, 256>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define F(name, shift, width) {#name, shift, width},
#define INSTRUCTION(mnemonic, opcode, unit, operands) \
  table[opcode] = {#mnemonic, Unit::unit, {{operands}}};
#define ABSENT(mnemonic) table[static_cast<unsigned>(Opcode::mnemonic)] = {};
// NOLINTEND(bugprone-macro-parentheses)

constexpr Table make_table(Generation chip) {
  Table table{};
#include "models/isa/instructions.def"
  if (chip == Generation::wormhole) {
#include "models/isa/wormhole_instructions.def"
  }
  return table;
}

#undef ABSENT
#undef INSTRUCTION
#undef F

const Encoding& encoding_of(uint32_t word, Generation chip) {
  static constexpr std::array kTables = {make_table(Generation::blackhole),
                                         make_table(Generation::wormhole)};
  return kTables[static_cast<unsigned>(chip)][word >> 24];
}

constexpr std::array<Unit, 256> units_in(const Table& table) {
  std::array<Unit, 256> units{};
  for (size_t opcode = 0; opcode < units.size(); ++opcode) units[opcode] = table[opcode].unit;
  return units;
}

}  // namespace

const std::array<Unit, 256>& units_by_opcode(Generation chip) {
  static constexpr std::array kUnits = {units_in(make_table(Generation::blackhole)),
                                        units_in(make_table(Generation::wormhole))};
  return kUnits[static_cast<unsigned>(chip)];
}

Unit unit_of(uint32_t word, Generation chip) { return units_by_opcode(chip)[word >> 24]; }

const char* mnemonic_of(uint32_t word, Generation chip) { return encoding_of(word, chip).mnemonic; }

std::span<const Operand> operands_of(uint32_t word, Generation chip) {
  const auto& operands = encoding_of(word, chip).operands;
  return {operands.begin(), std::ranges::find(operands, 0, &Operand::width)};
}

std::string disassemble(uint32_t word, Generation chip) {
  const Encoding& encoding = encoding_of(word, chip);
  if (encoding.mnemonic == nullptr) return fmt::format(".ttinsn {:#010x}", word);
  std::string text = encoding.mnemonic;
  for (const auto& [name, shift, width] : encoding.operands) {
    const uint32_t value = word >> shift & ((1U << width) - 1);
    if (value == 0) continue;
    text +=
        value < 256 ? fmt::format(" {}={}", name, value) : fmt::format(" {}={:#x}", name, value);
  }
  return text;
}

}  // namespace tensim::isa
