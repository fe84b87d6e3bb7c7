#include "models/isa/disassembler.hpp"

#include <fmt/format.h>

#include <array>

namespace tensim::isa {

Unit unit_of(uint32_t word) {
  static constexpr auto kUnits = [] {
    std::array<Unit, 256> units{};
    units.fill(Unit::none);
#define INSTRUCTION(mnemonic, opcode, unit, operands) units[opcode] = Unit::unit;
#include "models/isa/instructions.def"
#undef INSTRUCTION
    return units;
  }();
  return kUnits[word >> 24];
}

std::string disassemble(uint32_t word) {
  std::string text;
  const auto append = [&](const char* name, uint32_t value) {
    if (value == 0) return;
    text +=
        value < 256 ? fmt::format(" {}={}", name, value) : fmt::format(" {}={:#x}", name, value);
  };
  switch (word >> 24) {
#define F(name, shift, width) append(#name, view.name());
#define INSTRUCTION(mnemonic, opcode, unit, operands) \
  case opcode: {                                      \
    [[maybe_unused]] const mnemonic view{word};       \
    text = #mnemonic;                                 \
    operands return text;                             \
  }
#include "models/isa/instructions.def"
#undef INSTRUCTION
#undef F
    default: return fmt::format(".ttinsn {:#010x}", word);
  }
}

}  // namespace tensim::isa
