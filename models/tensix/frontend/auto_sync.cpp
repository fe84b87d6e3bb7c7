#include "models/tensix/frontend/auto_sync.hpp"

#include "models/common/bits.hpp"

namespace tensim {
namespace {

using isa::Opcode;

// The parts of a configuration bank.
enum BankPart : uint32_t { kUnpacker0 = 1, kUnpacker1 = 2, kRest = 4, kWholeBank = 7 };
constexpr Resources in_bank(uint32_t parts, unsigned bank) { return parts << 3 * bank; }
constexpr Resources in_both_banks(uint32_t parts) { return in_bank(parts, 0) | in_bank(parts, 1); }

// RESOURCEDECL's operand. Each pair is a bit for reading and then one for writing.
constexpr unsigned kConfigPair = 0;
constexpr unsigned kPartBits = 2;
constexpr unsigned kGprPair = 5;
constexpr unsigned kTdmaPair = 7;
enum Access : uint32_t { kNone, kRead, kWrite, kBoth };

struct InstructionClass {
  std::initializer_list<Opcode> members;
  Access gprs;
  Access tdma = kNone;
  Access config = kNone;
  uint32_t parts = kWholeBank;
};

// In the order of RESOURCEDECL's class numbers, with what each uses until it is declared.
const std::array<InstructionClass, 16> kClasses = {{
    {{Opcode::ADDDMAREG, Opcode::SUBDMAREG, Opcode::MULDMAREG, Opcode::BITWOPDMAREG,
      Opcode::SHIFTDMAREG, Opcode::CMPDMAREG, Opcode::SETDMAREG},
     kBoth},
    {{Opcode::ATINCGET, Opcode::ATINCGETPTR, Opcode::ATSWAP, Opcode::ATCAS}, kBoth},
    {{Opcode::REG2FLOP}, kBoth, kBoth},
    {{Opcode::LOADIND, Opcode::STOREIND}, kBoth},
    {{Opcode::STREAMWRCFG, Opcode::CFGSHIFTMASK}, kNone, kNone, kBoth},
    {{Opcode::STOREREG}, kRead},
    {{Opcode::LOADREG}, kWrite},
    {{Opcode::FLUSHDMA}, kNone, kWrite},
    {{Opcode::WRCFG}, kRead, kNone, kWrite},
    {{Opcode::RDCFG}, kWrite, kNone, kRead},
    {{Opcode::XMOV}, kBoth, kNone, kBoth},
    {{Opcode::UNPACR, Opcode::UNPACR_NOP}, kNone, kBoth, kRead},
    {{Opcode::PACR}, kNone, kBoth, kRead, kRest},
    {{Opcode::MOP}, kBoth, kBoth, kBoth},
    {{Opcode::REPLAY}, kBoth, kBoth, kBoth},
    {{}, kNone, kNone, kRead, kRest},  // All others.
}};

unsigned class_of(Opcode opcode) {
  static const auto kByOpcode = [] {
    std::array<uint8_t, 256> table{};
    table.fill(kClasses.size() - 1);
    for (unsigned number = 0; number < kClasses.size(); ++number) {
      for (const Opcode member : kClasses[number].members)
        table[static_cast<unsigned>(member)] = number;
    }
    return table;
  }();
  return kByOpcode[static_cast<unsigned>(opcode)];
}

// The words of a bank that the hardware counts as an unpacker's, which is not quite those that the
// unpacker reads.
uint32_t parts_of_word(uint32_t word) {
  struct Range {
    uint32_t first;
    uint32_t last;
    uint32_t parts;
  };
  constexpr Range kRanges[] = {{44, 44, kUnpacker0},   {45, 45, kUnpacker0 | kUnpacker1},
                               {46, 47, kUnpacker1},   {48, 50, kWholeBank},
                               {51, 53, kUnpacker0},   {58, 63, kUnpacker1},
                               {64, 64, kUnpacker0},   {72, 87, kUnpacker0},
                               {92, 95, kUnpacker0},   {104, 105, kUnpacker0},
                               {112, 112, kUnpacker1}, {120, 121, kUnpacker1},
                               {124, 125, kUnpacker1}, {140, 141, kUnpacker1}};
  for (const Range& range : kRanges) {
    if (range.first <= word && word <= range.last) return range.parts;
  }
  return kRest;
}

}  // namespace

AutoSync::AutoSync(unsigned thread) : thread_(thread) {
  for (unsigned number = 0; number < kClasses.size(); ++number) {
    const InstructionClass& use = kClasses[number];
    declarations_[number] = {
        static_cast<uint16_t>(use.config << kConfigPair | use.parts << kPartBits |
                              use.gprs << kGprPair | use.tdma << kTdmaPair),
        1};
  }
}

// The linger time seeds a shift register, so only its highest bit counts.
void AutoSync::declare(isa::RESOURCEDECL operands) {
  declarations_[operands.op_class()] = {
      static_cast<uint16_t>(operands.resources()),
      static_cast<uint8_t>(std::bit_width(bits(operands.linger_time(), 0, 4)))};
}

ResourceUse AutoSync::classify(uint32_t word, const ConfigState& config, bool first_in_line) {
  const Opcode opcode = isa::opcode_of(word);
  if (first_in_line) bank_ = config.bank_of(thread_);
  if (opcode == Opcode::NOP || opcode == Opcode::MOP_CFG) return {};

  const Declaration& declared = declarations_[class_of(opcode)];
  uint32_t parts = bits(declared.resources, kPartBits, 3);
  if ((opcode == Opcode::UNPACR || opcode == Opcode::UNPACR_NOP) && subdivides(config)) {
    parts = kUnpacker0 << isa::UNPACR{word}.unpacker();
  }
  ResourceUse use{0, 0, declared.linger_cycles};
  const auto add = [&](cfg::ThreadName enable, unsigned pair, Resources resources) {
    if (config.get(thread_, enable) == 0) return;
    if (bit(declared.resources, pair)) use.reads |= resources;
    if (bit(declared.resources, pair + 1)) use.writes |= resources;
  };
  add(cfg::TENSIX_TRISC_SYNC_TrackGlobalCfg, kConfigPair, in_bank(parts, bank_));
  add(cfg::TENSIX_TRISC_SYNC_TrackGPR, kGprPair, kGprs);
  add(cfg::TENSIX_TRISC_SYNC_TrackTDMARegs, kTdmaPair, kTdma);

  const cfg::ThreadField bank_field = cfg::CFG_STATE_ID_StateID.on(config.chip);
  if (const isa::SETC16 set{word}; opcode == Opcode::SETC16 && set.reg() == bank_field.word) {
    bank_ = bank_field.extract(set.value());
  }
  return use;
}

bool AutoSync::subdivides(const ConfigState& config) const {
  return config.get(thread_, cfg::TENSIX_TRISC_SYNC_EnSubdividedCfgForUnpacr) != 0;
}

Resources AutoSync::bank_word(const ConfigState& config, unsigned bank, uint32_t word) const {
  if (word >= config.layout().first_global_word) return shared_word(config);
  return in_bank(subdivides(config) ? parts_of_word(word) : kWholeBank, bank);
}

Resources AutoSync::shared_word(const ConfigState& config) const {
  return in_both_banks(subdivides(config) ? kRest : kWholeBank);
}

Resources AutoSync::thread_word(const ConfigState& config, unsigned thread, uint32_t word) const {
  const bool for_unpackers = subdivides(config) && thread == 0 &&
                             word == cfg::DEST_TARGET_REG_CFG_MATH_Offset.on(config.chip).word;
  return for_unpackers ? in_both_banks(kUnpacker0 | kUnpacker1) : shared_word(config);
}

}  // namespace tensim
