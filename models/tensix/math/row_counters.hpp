#pragma once

#include "models/common/bits.hpp"
#include "models/isa/instructions.hpp"
#include "models/tensix/config/sampling.hpp"
#include "models/tensix/counter.hpp"
#include "models/tensix/dest/dest_mapping.hpp"

namespace tensim {

using MatrixConfig = ConfigView<Reader::matrix, Sampling::latched>;

// One thread's RWCs: the rows that its matrix instructions address, and the fidelity phase.
struct RowCounters {
  Counter<6> srca;
  Counter<6> srcb;
  Counter<10> dest;
  Counter<2> phase;

  Counter<1> upper_modes;  // Wormhole's instructions reach four modes at a time.

  // The vector unit's loads and stores step everything but the phase.
  template <typename View>
  void step(const View& config, unsigned mode, bool steps_phase = true) {
    if (config.on_wormhole() && (upper_modes.value() != 0 || config.flag(cfg::ADDR_MOD_SET_Base)))
      mode += 4;
    const uint32_t src_mode = config.on_wormhole() ? 2 * mode : mode;  // In words.
    srca.advance(config(cfg::ADDR_MOD_AB_SEC0_SrcAIncr, src_mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcACR, src_mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcAClear, src_mode));
    srcb.advance(config(cfg::ADDR_MOD_AB_SEC0_SrcBIncr, src_mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcBCR, src_mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcBClear, src_mode));
    // "Counter to carriage" brings the carriage up to the counter before the step.
    const bool to_carriage = config.flag(cfg::ADDR_MOD_DST_SEC0_DestCToCR, mode);
    if (to_carriage) dest.set(dest.value());
    dest.advance(config(cfg::ADDR_MOD_DST_SEC0_DestIncr, mode),
                 to_carriage || config.flag(cfg::ADDR_MOD_DST_SEC0_DestCR, mode),
                 config.flag(cfg::ADDR_MOD_DST_SEC0_DestClear, mode));
    if (steps_phase) {
      phase.advance(config(cfg::ADDR_MOD_DST_SEC0_FidelityIncr, mode), false,
                    config.flag(cfg::ADDR_MOD_DST_SEC0_FidelityClear, mode));
    }
    upper_modes.advance(config(cfg::ADDR_MOD_BIAS_SEC0_BiasIncr, mode) % 4 != 0 ? 1 : 0, false,
                        config.flag(cfg::ADDR_MOD_BIAS_SEC0_BiasClear, mode));
  }

  // The DEST row that an instruction's offset stands for.
  template <typename View>
  unsigned dest_row(const View& config, uint32_t offset) const {
    return (offset + dest.value() + config(cfg::DEST_TARGET_REG_CFG_MATH_Offset) +
            config(cfg::DEST_REGW_BASE_Base)) %
           kDestRows;
  }

  void set(isa::SETRWC operands) {
    const auto set_if_selected = [&](auto& counter, unsigned index, uint32_t value) {
      if (!bit(operands.bit_mask(), index)) return;
      counter.set(value + (bit(operands.rwc_cr(), index) ? counter.carriage() : 0));
    };
    set_if_selected(srca, 0, operands.rwc_a());
    set_if_selected(srcb, 1, operands.rwc_b());
    if (bit(operands.rwc_cr(), 3)) {
      dest.set(dest.value() + operands.rwc_d());
    } else {
      set_if_selected(dest, 2, operands.rwc_d());
    }
    if (bit(operands.bit_mask(), 3)) phase.set(0);
  }

  void increment(isa::INCRWC operands) {
    srca.advance(operands.rwc_a(), bit(operands.rwc_cr(), 0), false);
    srcb.advance(operands.rwc_b(), bit(operands.rwc_cr(), 1), false);
    dest.advance(operands.rwc_d(), bit(operands.rwc_cr(), 2), false);
  }
};

// What the vector unit shares with the matrix unit.
class MatrixStateIf : public virtual sc_core::sc_interface {
 public:
  virtual RowCounters& row_counters(unsigned thread) = 0;
  // The columns that the matrix unit's moves leave alone: the lanes' BLOCK_DEST_MOV bits.
  virtual void block_move_columns(uint16_t columns) = 0;
};

}  // namespace tensim
