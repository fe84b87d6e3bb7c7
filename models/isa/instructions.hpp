// Typed views and encoders of Tensix instruction words. Freestanding: kernels include it too.
#pragma once

#include "models/isa/generation.hpp"

namespace tensim::isa {

enum class Unit : uint8_t {
  frontend,
  misc,
  sync,
  config,
  scalar,
  unpacker,
  matrix,
  vector,
  packer,
  mover,
  none,
};

enum class Opcode : uint8_t {
#define INSTRUCTION(mnemonic, opcode, unit, operands) mnemonic = (opcode),
#include "models/isa/instructions.def"
#undef INSTRUCTION
};

constexpr Opcode opcode_of(uint32_t word) { return static_cast<Opcode>(word >> 24); }

// A RISC-V core pushes an instruction by executing its word rotated left by two bits.
constexpr uint32_t to_inline_word(uint32_t word) { return word << 2 | word >> 30; }
constexpr uint32_t from_inline_word(uint32_t word) { return word >> 2 | word << 30; }
constexpr bool is_inline_word(uint32_t word) { return (word & 3) != 3; }

// `MVMUL{word}.dst()` reads an operand, and `wormhole::MVMUL` does where that chip differs.
#define F(name, shift, width) \
  constexpr uint32_t name() const { return word >> (shift) & ((1U << (width)) - 1); }
#define INSTRUCTION(mnemonic, opcode, unit, operands) \
  struct mnemonic {                                   \
    uint32_t word;                                    \
    operands                                          \
  };
#include "models/isa/instructions.def"
#define ABSENT(mnemonic)
namespace wormhole {
#include "models/isa/wormhole_instructions.def"
}
#undef INSTRUCTION
#undef F

// `encode::MVMUL(clear_dvalid, instr_mod, addr_mode, dst)` builds a word. Operands are added
// unmasked, because kernels let a wide operand run into its neighbour (SETDMAREG's payload).
namespace encode {

template <uint32_t kOpcodeBits, unsigned... kShifts>
struct Encoder {
  template <typename... Operands>
  constexpr uint32_t operator()(Operands... operands) const {
    static_assert(sizeof...(operands) == sizeof...(kShifts), "wrong number of operands");
    return (kOpcodeBits + ... + (static_cast<uint32_t>(operands) << kShifts));
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define F(name, shift, width) , shift
#define INSTRUCTION(mnemonic, opcode, unit, operands) \
  inline constexpr Encoder<uint32_t{opcode} << 24 operands> mnemonic{};
// NOLINTEND(bugprone-macro-parentheses)
#include "models/isa/instructions.def"
namespace wormhole {
#include "models/isa/wormhole_instructions.def"
}
#undef ABSENT
#undef INSTRUCTION
#undef F

}  // namespace encode
}  // namespace tensim::isa
