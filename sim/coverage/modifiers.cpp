#include "sim/coverage/modifiers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "models/isa/instructions.hpp"
#include "models/isa/operands.hpp"

namespace tensim::coverage {
namespace {

using enum isa::Opcode;
using Opcodes = std::vector<isa::Opcode>;

constexpr uint32_t one_of(std::initializer_list<unsigned> values) {
  uint32_t set = 0;
  for (const unsigned value : values) set |= 1U << value;
  return set;
}
constexpr uint32_t below(unsigned end) { return (1U << end) - 1; }
constexpr uint32_t kFlag = below(2);

// Reserved values, and those that only repeat another, have no bin. Nor has an operand that the
// chip's encoding lacks.
struct Rule {
  Opcodes opcodes;
  std::vector<const char*> operands;
  uint32_t bins;
  std::optional<uint32_t> wormhole_bins = {};  // Where they differ.
  bool by_bit = false;
};

std::vector<Rule> rules() {
  return {
      {{MOP}, {"mop_type"}, kFlag},
      {{REPLAY}, {"load_mode", "execute_while_loading"}, kFlag},
      {{MOVD2A, MOVD2B, MOVA2D, MOVDBGA2D, MOVB2D}, {"dest_32b_lo"}, kFlag},
      {{MOVD2A, MOVD2B, MOVA2D, MOVDBGA2D, MOVB2A}, {"instr_mod"}, one_of({0, 2})},
      {{MOVB2D}, {"instr_mod"}, below(6)},
      {{ZEROACC}, {"clear_mode"}, below(4), below(4) | one_of({5})},
      {{ZEROACC}, {"use_32_bit_mode", "clear_zero_flags"}, kFlag},
      {{ZEROSRC}, {"zero_val", "write_mode", "bank_mask"}, kFlag},
      {{ZEROSRC}, {"src_mask"}, one_of({1, 2, 3})},
      {{SHIFTXA}, {"shift_mode"}, one_of({2, 3})},
      {{SHIFTXB}, {"rot_shift"}, kFlag},
      {{MVMUL, ELWMUL, ELWADD, ELWSUB, DOTPV, GMPOOL, GAPOOL, SETRWC}, {"clear_dvalid"}, below(4)},
      {{MVMUL}, {"instr_mod"}, kFlag},
      {{ELWMUL, ELWADD, ELWSUB}, {"instr_mod"}, below(4)},
      {{ELWADD, ELWSUB}, {"dest_accum_en"}, kFlag},
      {{GMPOOL}, {"max_pool_index_en"}, kFlag},
      {{CLEARDVALID}, {"clear_dvalid"}, one_of({1, 2, 3})},
      {{CLEARDVALID}, {"reset"}, below(3)},

      {{PACR}, {"dst_access_mode", "zero_write", "ovrd_thread_id", "concat", "last"}, kFlag},
      {{PACR}, {"cfg_context", "ctxt_ctrl"}, below(4)},
      {{PACR}, {"row_pad_zero"}, below(4)},
      {{PACR}, {"read_intf_sel"}, below(16)},
      {{PACR}, {"packers"}, one_of({0, 1, 2, 3, 4, 8, 12, 15})},
      {{PACR}, {"flush"}, 0, kFlag},
      {{UNPACR, UNPACR_NOP}, {"unpacker"}, kFlag},
      {{UNPACR}, {"cfg_context_cnt_inc", "ovrd_thread_id", "set_dat_valid", "zero_write"}, kFlag},
      {{UNPACR}, {"auto_inc_context_id", "row_search", "search_cache_flush"}, kFlag},
      {{UNPACR_NOP}, {"set_dvalid", "stall_clr_cntrl", "bank_clr_ctrl", "src_clr_val_ctrl"}, kFlag},
      {{UNPACR_NOP}, {"clr_to1_fmt_ctrl"}, one_of({0, 3})},
      {{UNPACR_NOP}, {"unpack_pop"}, one_of({1, 2})},
      {{UNPACR_NOP}, {"action"}, one_of({1, 2, 5, 7, 9, 17})},

      {{SETDMAREG}, {"set_signals_mode"}, kFlag},
      {{REG2FLOP, LOADIND}, {"size_sel"}, below(4)},
      {{REG2FLOP}, {"target_sel"}, one_of({0, 2, 3})},
      {{LOADIND, STOREIND}, {"auto_inc_spec"}, below(4)},
      {{STOREIND}, {"mem_hier_sel", "size_sel", "reg_size_sel"}, kFlag},
      {{ADDDMAREG, SUBDMAREG, MULDMAREG}, {"b_is_immediate"}, kFlag},
      {{BITWOPDMAREG, SHIFTDMAREG, CMPDMAREG}, {"b_is_immediate"}, kFlag},
      {{BITWOPDMAREG, CMPDMAREG}, {"op_sel"}, below(3)},
      {{SHIFTDMAREG}, {"op_sel"}, kFlag},
      {{ATINCGETPTR}, {"no_incr"}, kFlag},
      {{SETADC}, {"channel_index"}, kFlag},
      {{SETADC}, {"dimension_index"}, below(4)},
      {{SETDVALID}, {"setvalid"}, one_of({1, 2, 3})},

      {{SFPLOAD, SFPSTORE, SFPLOADMACRO}, {"instr_mod0"}, below(16)},
      {{SFPLOADI}, {"instr_mod0"}, one_of({0, 1, 2, 4, 8, 10})},
      {{SFPLUT}, {"instr_mod0"}, one_of({0, 4, 8, 12})},
      {{SFPMULI, SFPADDI}, {"instr_mod1"}, one_of({0, 2, 8, 10}), one_of({0, 8})},
      {{SFPDIVP2, SFPEXMAN, SFPABS, SFPSETMAN, SFPSETSGN}, {"instr_mod1"}, kFlag},
      {{SFPEXEXP}, {"instr_mod1"}, one_of({0, 1, 2, 3, 8, 9, 10, 11})},
      {{SFPIADD}, {"instr_mod1"}, one_of({0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14})},
      {{SFPSHFT}, {"instr_mod1"}, one_of({0, 1, 2, 3, 5, 7}), kFlag},
      {{SFPSETCC}, {"instr_mod1"}, one_of({0, 1, 2, 4, 6, 8})},
      {{SFPMOV}, {"instr_mod1"}, one_of({0, 1, 2, 8})},
      {{SFPAND, SFPOR}, {"instr_mod1"}, kFlag, 0},
      {{SFPLZ}, {"instr_mod1"}, one_of({0, 2, 4, 6, 8, 10, 12, 14})},
      {{SFPSETEXP, SFPARECIP}, {"instr_mod1"}, below(3)},
      {{SFPMAD, SFPADD, SFPMUL}, {"instr_mod1"}, below(16), one_of({0, 4, 8, 12})},
      {{SFPPUSHC}, {"instr_mod1"}, below(16), 0},
      {{SFPPOPC}, {"instr_mod1"}, below(16)},
      {{SFPENCC}, {"instr_mod1"}, one_of({0, 1, 2, 8, 9, 10})},
      {{SFP_STOCH_RND}, {"rnd_mode"}, below(3), kFlag},
      {{SFP_STOCH_RND}, {"instr_mod1"}, below(8) | one_of({12, 13})},
      {{SFPCAST}, {"instr_mod1"}, below(4), kFlag},
      {{SFPCONFIG}, {"config_dest"}, below(16) & ~one_of({9, 10})},
      {{SFPCONFIG, SFPSWAP}, {"instr_mod1"}, below(9)},
      {{SFPSHFT2}, {"instr_mod1"}, below(7)},
      {{SFPLUTFP32}, {"instr_mod1"}, one_of({0, 2, 3, 4, 6, 7, 8, 10, 12, 14})},
      {{SFPLE, SFPGT}, {"instr_mod1"}, one_of({1, 2, 3, 6, 7, 8, 9, 10, 11, 14, 15})},
      {{SFPMUL24}, {"instr_mod1"}, one_of({0, 1, 4, 5, 8, 9, 12, 13})},

      {{STALLWAIT, SEMWAIT}, {"block_mask"}, below(9), {}, true},
      {{STALLWAIT}, {"conditions"}, below(13), below(15), true},
      {{SEMWAIT}, {"conditions"}, below(4)},
      {{STREAMWAIT}, {"target_sel"}, kFlag},
      {{WRCFG}, {"wr128b"}, kFlag},
      {{CFGSHIFTMASK}, {"disable_mask_on_old_val"}, kFlag},
      {{CFGSHIFTMASK}, {"operation"}, below(8)},
  };
}

// A test keeps these the same as docs/opcodes.md's, which are found by execution.
Opcodes not_modelled_on(Generation chip) {
  Opcodes opcodes = {MOVDBGB2D, TRNSPSRCA, RAREB,    SETASHRMH0, SETASHRMH1, SETASHRMV, SETPKEDGOF,
                     SETASHRMH, MPOOL3S1,  MPOOL3S2, SETIBRWC,   RSTDMA,     TBUFCMD};
  if (chip == Generation::blackhole) {
    opcodes.insert(opcodes.end(),
                   {SHIFTXA, CONV3S1, CONV3S2, APOOL3S1, APOOL3S2, MFCONV3S1, PACR_SETREG});
  }
  return opcodes;
}

std::array<OpcodeBins, 256> make_opcode_bins(Generation chip) {
  std::array<OpcodeBins, 256> table;
  for (unsigned opcode = 0; opcode < table.size(); ++opcode)
    table[opcode].mnemonic = isa::mnemonic_of(opcode << 24, chip);
  for (const isa::Opcode opcode : not_modelled_on(chip))
    table[static_cast<unsigned>(opcode)].mnemonic = nullptr;
  for (const Rule& rule : rules()) {
    const uint32_t bins =
        chip == Generation::wormhole ? rule.wormhole_bins.value_or(rule.bins) : rule.bins;
    for (const isa::Opcode opcode : rule.opcodes) {
      const auto index = static_cast<unsigned>(opcode);
      for (const isa::Operand& operand : isa::operands_of(index << 24, chip)) {
        if (std::ranges::count(rule.operands, std::string_view(operand.name)) == 0) continue;
        table[index].modifiers.push_back(
            {operand.name, operand.shift, operand.width, rule.by_bit, bins});
      }
    }
  }
  return table;
}

}  // namespace

std::string Modifier::name_of(const char* mnemonic, unsigned bin) const {
  return fmt::format("{}.{}{}={}", mnemonic, operand, by_bit ? ".bit" : "", bin);
}

const std::array<OpcodeBins, 256>& opcode_bins(Generation chip) {
  static const std::array kTables = {make_opcode_bins(Generation::blackhole),
                                     make_opcode_bins(Generation::wormhole)};
  return kTables[static_cast<unsigned>(chip)];
}

}  // namespace tensim::coverage
