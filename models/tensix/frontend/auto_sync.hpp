#pragma once

#include "models/tensix/config/config_registers.hpp"
#include "models/tensix/frontend/queued_instruction.hpp"

namespace tensim {

// Blackhole's Auto TTSync keeps a TRISC's accesses to configuration, GPRs and TDMA registers in
// program order with the instructions that it pushes. This is its table of who uses what; the
// thread does the waiting.
class AutoSync {
 public:
  static constexpr Resources kGprs = 1U << 6;
  static constexpr Resources kTdma = 1U << 7;

  explicit AutoSync(unsigned thread);

  bool is_on(const ConfigState& config) const {
    return config.get(thread_, cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions) != 0;
  }
  // Whether a core's access to these is kept in order.
  bool tracks(const ConfigState& config, Resources resources) const {
    const cfg::ThreadName enable = resources == kGprs   ? cfg::TENSIX_TRISC_SYNC_TrackGPR
                                   : resources == kTdma ? cfg::TENSIX_TRISC_SYNC_TrackTDMARegs
                                                        : cfg::TENSIX_TRISC_SYNC_TrackGlobalCfg;
    return is_on(config) && config.get(thread_, enable) != 0;
  }
  void declare(isa::RESOURCEDECL operands);
  // Call for each push, in order. `first_in_line` says that none is ahead of this one.
  ResourceUse classify(uint32_t word, const ConfigState& config, bool first_in_line);

  // What a core touches with a word of one bank, or of what both share.
  Resources bank_word(const ConfigState& config, unsigned bank, uint32_t word) const;
  Resources shared_word(const ConfigState& config) const;
  Resources thread_word(const ConfigState& config, unsigned thread, uint32_t word) const;
  void list_state(ControlState& state) const;

 private:
  struct Declaration {
    uint16_t resources;  // As RESOURCEDECL gives them.
    uint8_t linger_cycles;
  };

  bool subdivides(const ConfigState& config) const;

  unsigned thread_;
  unsigned bank_ = 0;  // That the next push will find selected.
  std::array<Declaration, 16> declarations_{};
};

}  // namespace tensim
