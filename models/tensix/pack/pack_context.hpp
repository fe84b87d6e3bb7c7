// One of the four sets of packer configuration: a context on Blackhole, a packer's on Wormhole.
#pragma once

#include "models/common/bits.hpp"
#include "models/tensix/channel_strides.hpp"
#include "models/tensix/config/sampling.hpp"
#include "models/tensix/pack/pack_conversion.hpp"

namespace tensim {

using PackerConfig = ConfigView<Reader::packer, Sampling::latched>;
using LivePackerConfig = ConfigView<Reader::packer, Sampling::live>;

struct PackOutputAddresses {
  uint64_t exponents;
  uint64_t data;
};

// The face picks a table of rows, and the row picks one of four masks of columns.
struct EdgeMasks {
  uint32_t table_of_face = 0;  // Two bits for each of 16 faces, as the row tables have for rows.
  uint32_t first_face = 0;
  std::array<uint32_t, 4> mask_of_row{};
  std::array<uint16_t, 4> masks{};
  bool any = false;  // Of the masks has a clear bit that some row can pick.

  uint16_t at(unsigned face, unsigned row) const {
    if (!rarely(any)) return kNoEdges;
    const uint32_t table = bits(table_of_face, (first_face + face) % 16 * 2, 2);
    return masks[bits(mask_of_row[table], row % 16 * 2, 2)];
  }
};

class PackContext {
 public:
  // Contexts 0 and 2 are the REG1 of each THCON section, and 1 and 3 its REG8.
  PackContext(const PackerConfig& config, unsigned index)
      : config_(config),
        index_(index),
        words_(section_words() + index % 2 *
                                     config.words_between(cfg::THCON_SEC0_REG1_L1_Dest_addr,
                                                          cfg::THCON_SEC0_REG8_L1_Dest_addr)) {}

  const PackerConfig& config() const { return config_; }
  unsigned index() const { return index_; }
  // From context 0's THCON fields to this one's, and to those of its section.
  uint32_t words() const { return words_; }
  uint32_t section_words() const { return index_ / 2 * config_.section_stride(); }
  // `field` is named as context 0 has it.
  [[gnu::always_inline]] uint32_t get(PackerConfig::Sampled field, int bits = 0) const {
    return config_(field, words_, bits);
  }
  FormatCode late_from() const {
    return config_.format(cfg::THCON_SEC0_REG1_In_data_format, words_);
  }

  // Two of a REG8's flags sit lower than a REG1's.
  bool displaced_flag(PackerConfig::Sampled field) const {
    return get(field, index_ % 2 == 0 ? 0 : -5) != 0;
  }
  bool compresses() const;
  bool reads_l1() const {
    return index_ == 0 && get(cfg::THCON_SEC0_REG1_Source_interface_selection) != 0;
  }

  // These two throw Fault.
  void refuse_unmodelled_modes() const;
  PackConversion conversion() const;
  EdgeMasks edge_masks() const;
  ChannelStrides input_strides() const;
  ChannelStrides output_strides() const;
  // In 16-byte lines, past the tile's header.
  uint32_t first_output_line() const;
  PackOutputAddresses output_addresses(uint32_t line) const;

 private:
  PackerConfig config_;
  unsigned index_;
  uint32_t words_;
};

inline void refuse_if(bool used, const char* feature) {
  if (used) throw_not_modelled(feature);
}

[[gnu::always_inline]] inline void apply_pack_address_mode(const PackerConfig& config,
                                                           unsigned mode,
                                                           AddressCounters& counters) {
  AddressChannel& input = counters.channel[0];
  AddressChannel& output = counters.channel[1];
  input.y.advance(config(cfg::ADDR_MOD_PACK_SEC0_YsrcIncr, mode),
                  config.flag(cfg::ADDR_MOD_PACK_SEC0_YsrcCR, mode),
                  config.flag(cfg::ADDR_MOD_PACK_SEC0_YsrcClear, mode));
  input.z.advance(config(cfg::ADDR_MOD_PACK_SEC0_ZsrcIncr, mode), false,
                  config.flag(cfg::ADDR_MOD_PACK_SEC0_ZsrcClear, mode));
  output.y.advance(config(cfg::ADDR_MOD_PACK_SEC0_YdstIncr, mode),
                   config.flag(cfg::ADDR_MOD_PACK_SEC0_YdstCR, mode),
                   config.flag(cfg::ADDR_MOD_PACK_SEC0_YdstClear, mode));
  output.z.advance(config(cfg::ADDR_MOD_PACK_SEC0_ZdstIncr, mode), false,
                   config.flag(cfg::ADDR_MOD_PACK_SEC0_ZdstClear, mode));
}

}  // namespace tensim
