#pragma once

#include <optional>
#include <systemc>

#include "models/tensix/pack/pack_context.hpp"

namespace tensim {

inline constexpr unsigned kWormholePackers = 4;

// What Wormhole's packers record about their work, and the settings that they take from the TDMA
// registers. Nothing like it is documented for Blackhole.
class PackerSideband final : public virtual sc_core::sc_interface {
 public:
  using Port = sc_core::sc_port<PackerSideband, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
  using Signals = std::array<uint32_t, 4>;
  struct RegisterWrite {
    uint32_t address;
    uint32_t value;
  };

  // For the packers.
  void record_tile(unsigned packer, unsigned thread, uint32_t lines, bool counts_header);
  void record_exponent(unsigned packer, uint32_t exponent, bool binned);
  // Of each column. Only packer 0's can be read, so the others have none.
  DestRow* largest_exponents(unsigned packer) {
    return packer == 0 ? &largest_exponents_ : nullptr;
  }
  void set_busy_for_thread2(unsigned packer, bool busy) { packers_[packer].busy = busy; }
  uint32_t output_offset(unsigned packer) const { return packers_[packer].output_offset; }
  // Empty for an address that nothing answers. Throws Fault.
  std::optional<RegisterWrite> register_write(isa::wormhole::PACR_SETREG operands,
                                              FormatCode out) const;

  // CLREXPHIST, and the sources of SETDMAREG.
  void clear_histograms();
  Signals signals(unsigned source, unsigned which, unsigned thread, const PackerConfig& config);

  // By offset into the TDMA registers. Empty, or false, for a register that is not here.
  std::optional<uint32_t> read(uint32_t offset) const;
  bool write(uint32_t offset, uint32_t value);
  void set_last_scaler(uint32_t value) { scalers_[3] = value; }

 private:
  struct Packer {
    unsigned last_thread = 0;
    uint16_t last_lines = 0;
    std::array<uint16_t, kThreads> total_lines{};
    uint16_t output_offset = 0;
    std::array<uint8_t, 32> histogram{};
    bool busy = false;

    uint32_t last_lines_of(unsigned thread) const { return thread == last_thread ? last_lines : 0; }
  };

  std::array<Packer, kWormholePackers> packers_;
  DestRow largest_exponents_{};
  uint32_t register_bases_ = 0;
  std::array<uint32_t, 4> scalers_{};
};

}  // namespace tensim
