#include "models/tensix/sfpu/operation.hpp"

namespace tensim::sfpu {
namespace {

using isa::Opcode;

uint32_t without_extended_modifiers(uint32_t word) {
  switch (isa::opcode_of(word)) {
    case Opcode::SFPMAD:
    case Opcode::SFPADD:
    case Opcode::SFPMUL:
    case Opcode::SFPADDI:
    case Opcode::SFPMULI: return word & ~0b0011U;
    case Opcode::SFPSHFT:
    case Opcode::SFPCAST: return word & ~0b1110U;
    case Opcode::SFPAND:
    case Opcode::SFPOR:
    case Opcode::SFPPUSHC: return word & ~0b1111U;
    case Opcode::SFP_STOCH_RND: return word & ~(1U << 22);
    default: return word;
  }
}

}  // namespace

Operation decode(uint32_t word, const Traits& traits) {
  if (!traits.extended_modifiers) word = without_extended_modifiers(word);
  const auto nibble = [word](unsigned lowest) { return bits(word, lowest, 4); };
  const auto on = [&](SubUnit unit, unsigned vb, unsigned vc) {
    return Operation{word, unit, nibble(0), nibble(16), vb, vc, nibble(4)};
  };
  // These have VD and the modifier above a 16-bit immediate or an address.
  const auto high_operands = [&](SubUnit unit, unsigned vd) {
    return Operation{word, unit, nibble(16), vd, vd, vd, vd};
  };
  const unsigned vb = nibble(12);
  const unsigned vc = nibble(8);
  const unsigned vd = nibble(4);

  switch (isa::opcode_of(word)) {
    case Opcode::SFPLOAD:
    case Opcode::SFPLOADI: return high_operands(SubUnit::load, nibble(20));
    case Opcode::SFPLOADMACRO:
      return high_operands(SubUnit::load, bits(word, 0, 1) << 2 | bits(word, 20, 2));
    case Opcode::SFPSTORE: return high_operands(SubUnit::store, nibble(20));
    case Opcode::SFPLUT: return high_operands(SubUnit::multiply, nibble(20));
    case Opcode::SFPMAD:
    case Opcode::SFPADD:
    case Opcode::SFPMUL:
    case Opcode::SFPMUL24: return on(SubUnit::multiply, vb, vc);
    case Opcode::SFPADDI:
    case Opcode::SFPMULI:
    case Opcode::SFPLUTFP32: return on(SubUnit::multiply, vd, vd);
    case Opcode::SFP_STOCH_RND:
    case Opcode::SFPSHFT2: return on(SubUnit::round, vb, vc);
    case Opcode::SFPAND:
    case Opcode::SFPOR: return on(SubUnit::simple, bit(word, 0) ? vb : vd, vc);
    case Opcode::SFPARECIP: return on(SubUnit::simple, vb, vc);
    case Opcode::SFPABS:
    case Opcode::SFPCAST:
    case Opcode::SFPCOMPC:
    case Opcode::SFPCONFIG:
    case Opcode::SFPDIVP2:
    case Opcode::SFPENCC:
    case Opcode::SFPEXEXP:
    case Opcode::SFPEXMAN:
    case Opcode::SFPGT:
    case Opcode::SFPIADD:
    case Opcode::SFPLE:
    case Opcode::SFPLZ:
    case Opcode::SFPMOV:
    case Opcode::SFPNOT:
    case Opcode::SFPPOPC:
    case Opcode::SFPPUSHC:
    case Opcode::SFPSETCC:
    case Opcode::SFPSETEXP:
    case Opcode::SFPSETMAN:
    case Opcode::SFPSETSGN:
    case Opcode::SFPSHFT:
    case Opcode::SFPSWAP:
    case Opcode::SFPTRANSP:
    case Opcode::SFPXOR: return on(SubUnit::simple, vd, vc);
    default: return {isa::encode::SFPNOP()};
  }
}

}  // namespace tensim::sfpu
