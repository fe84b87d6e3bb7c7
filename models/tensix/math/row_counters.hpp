#pragma once

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/isa/instructions.hpp"
#include "models/tensix/config/sampling.hpp"
#include "models/tensix/counter.hpp"

namespace tensim {

using MatrixConfig = ConfigView<Reader::matrix, Sampling::latched>;

// One thread's RWCs: the rows that its matrix instructions address, and the fidelity phase.
struct RowCounters {
  Counter<6> srca;
  Counter<6> srcb;
  Counter<10> dest;
  Counter<2> phase;

  void apply_address_mode(const MatrixConfig& config, unsigned mode) {
    srca.advance(config(cfg::ADDR_MOD_AB_SEC0_SrcAIncr, mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcACR, mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcAClear, mode));
    srcb.advance(config(cfg::ADDR_MOD_AB_SEC0_SrcBIncr, mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcBCR, mode),
                 config.flag(cfg::ADDR_MOD_AB_SEC0_SrcBClear, mode));
    // "Counter to carriage" brings the carriage up to the counter before the step.
    const bool to_carriage = config.flag(cfg::ADDR_MOD_DST_SEC0_DestCToCR, mode);
    if (to_carriage) dest.set(dest.value());
    dest.advance(config(cfg::ADDR_MOD_DST_SEC0_DestIncr, mode),
                 to_carriage || config.flag(cfg::ADDR_MOD_DST_SEC0_DestCR, mode),
                 config.flag(cfg::ADDR_MOD_DST_SEC0_DestClear, mode));
    phase.advance(config(cfg::ADDR_MOD_DST_SEC0_FidelityIncr, mode), false,
                  config.flag(cfg::ADDR_MOD_DST_SEC0_FidelityClear, mode));
    if (config.flag(cfg::ADDR_MOD_BIAS_SEC0_BiasIncr, mode)) {
      throw_not_modelled("the bias counter of an address mode");
    }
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

}  // namespace tensim
