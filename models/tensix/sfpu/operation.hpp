// A vector instruction with its operands resolved, which SFPLOADMACRO may then override.
#pragma once

#include "models/common/bits.hpp"
#include "models/isa/instructions.hpp"
#include "models/tensix/sfpu/traits.hpp"

namespace tensim::sfpu {

// The first four are in the order of the bytes of a macro's sequence.
enum class SubUnit : uint8_t { simple, multiply, round, store, load };

// Modifier bits of the multiply sub-unit's instructions.
inline constexpr unsigned kIndirectVa = 4;  // Each lane's LReg 7 names the register.
inline constexpr unsigned kIndirectVd = 8;

// SFPSHFT2's modifier.
enum class Shuffle : uint8_t {
  copy4,
  chained_copy4,
  rotate_and_copy4,
  rotate_lanes,
  shift_lanes,
  shift_bits_by_register,
  shift_bits_by_immediate,
};

// Packed so that it stays in one host register.
struct Operation {
  uint32_t word = 0;
  SubUnit unit : 8 = SubUnit::load;
  unsigned modifier : 4 = 0;
  // An input that the encoding has no field for is the destination.
  unsigned va : 4 = 0;
  unsigned vb : 4 = 0;
  unsigned vc : 4 = 0;
  unsigned vd : 8 = 0;

  isa::Opcode opcode() const { return isa::opcode_of(word); }
  bool has(unsigned modifier_bits) const { return (modifier & modifier_bits) != 0; }
  uint32_t imm12() const { return bits(word, 12, 12); }
  uint32_t signed_imm12() const { return sign_extend(imm12(), 12); }
  uint32_t imm16() const { return bits(word, 8, 16); }

  Shuffle shuffle() const { return static_cast<Shuffle>(modifier); }
  bool shuffles_within_rows() const {
    return opcode() == isa::Opcode::SFPSHFT2 && shuffle() >= Shuffle::rotate_and_copy4 &&
           shuffle() <= Shuffle::shift_lanes;
  }
  bool accesses_dest() const {
    return opcode() == isa::Opcode::SFPLOAD || opcode() == isa::Opcode::SFPSTORE ||
           opcode() == isa::Opcode::SFPLOADMACRO;
  }
};

// Drops the modifier bits that the chip does not have. Any other unit's word decodes as SFPNOP.
Operation decode(uint32_t word, const Traits& traits);

}  // namespace tensim::sfpu
