#include "models/tensix/sfpu/macro.hpp"

#include "models/common/fault.hpp"
#include "models/isa/disassembler.hpp"
#include "models/tensix/sfpu/register_file.hpp"

namespace tensim::sfpu {
namespace {

// One sub-unit's byte of a sequence.
struct SequenceEntry {
  enum Source { kNothing, kReserved, kNop, kStore, kFirstTemplate };

  uint32_t byte;

  uint32_t source() const { return bits(byte, 0, 3); }
  uint8_t delay() const { return bits(byte, 3, 3); }
  bool uses_staging_register() const { return bit(byte, 6); }
  // The loaded register is VB rather than VC; a store keeps the register of its template.
  bool alternative_operand() const { return bit(byte, 7); }
};

struct MacroOptions {
  uint32_t word;

  uint8_t store_format() const { return bits(word, 0, 4); }
  bool stores_as_loaded(unsigned macro) const { return bit(word, 4 + macro); }
  bool counts_instructions(SubUnit unit) const {
    return bit(word, 8 + static_cast<unsigned>(unit));
  }
};

uint32_t word_for(SequenceEntry entry, const Settings& settings) {
  switch (entry.source()) {
    case SequenceEntry::kReserved: throw_undefined("a macro's sequence names instruction 1");
    case SequenceEntry::kNop: return isa::encode::SFPNOP();
    case SequenceEntry::kStore: return isa::encode::SFPSTORE(0, 0, 0, 0);
    default:
      return settings.uniform(Settings::kFirstTemplate + entry.source() -
                              SequenceEntry::kFirstTemplate);
  }
}

// A sub-unit spends its cycle idle on an instruction that is not its own.
Operation decode_for(SubUnit unit, uint32_t word, Generation chip) {
  const Operation op = decode(word, traits_of(chip));
  if (op.unit == unit && isa::unit_of(word, chip) == isa::Unit::vector) return op;
  if (unit == SubUnit::store) throw_undefined("a macro gives the store sub-unit no SFPSTORE");
  return {isa::encode::SFPNOP(), unit};
}

}  // namespace

MacroStep macro_step(const Operation& load, SubUnit unit, const Settings& settings,
                     Generation chip) {
  const unsigned macro = bits(load.word, 22, 2);
  const SequenceEntry entry{settings.uniform(Settings::kFirstSequence + macro) >>
                            8 * static_cast<unsigned>(unit)};
  if (entry.source() == SequenceEntry::kNothing) return {std::nullopt, entry.delay()};

  const MacroOptions options{settings.uniform(Settings::kMacroOptions)};
  Operation op = decode_for(unit, word_for(entry, settings), chip);
  if (unit == SubUnit::store) {
    op.modifier = options.stores_as_loaded(macro) ? load.modifier : options.store_format();
    if (!entry.alternative_operand()) op.vd = load.vd;
  } else {
    if (entry.alternative_operand()) {
      op.vb = load.vd;
    } else {
      op.vc = load.vd;
    }
    op.vd = load.vd;
  }
  if (entry.uses_staging_register()) op.vd = kStagingRegister;
  return {op, entry.delay(), options.counts_instructions(unit)};
}

}  // namespace tensim::sfpu
