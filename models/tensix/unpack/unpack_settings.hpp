// What an unpacker's configuration says about each transfer in one context.
#pragma once

#include "models/tensix/unpack/unpack_transfer.hpp"

namespace tensim {

// Fields are named as unpacker 0's context 0 has them; the others lie at fixed distances.
class UnpackContext {
 public:
  UnpackContext(const UnpackerConfig& config, isa::UNPACR operands, unsigned index)
      : config(config),
        is_srca(operands.unpacker() == 0),
        uses_contexts(operands.ovrd_thread_id() != 0),
        index(index),
        section(is_srca ? 0 : config.section_stride()) {}

  using Field = UnpackerConfig::Sampled;
  [[gnu::always_inline]] uint32_t get(Field field, uint32_t words = 0, int bits = 0) const {
    return config(field, section + words, bits);
  }
  // One bit per context, in two groups of four.
  bool flag(Field field) const { return get(field, 0, int(index % 4 + index / 4 * 16)) != 0; }
  // Sixteen bits for each of four contexts.
  [[gnu::always_inline]] uint32_t half(Field field) const {
    return get(field, index % 4 / 2, int(index % 2 * 16));
  }

  uint32_t x_size() const {
    return uses_contexts && is_srca ? half(cfg::THCON_SEC0_REG5_Tile_x_dim_cntx0)
                                    : get(cfg::THCON_SEC0_REG0_XDim);
  }
  uint32_t y_size() const { return get(cfg::THCON_SEC0_REG0_YDim); }
  uint32_t z_size() const { return std::max(get(cfg::THCON_SEC0_REG0_ZDim), 1U); }
  uint32_t planes() const { return z_size() * std::max(get(cfg::THCON_SEC0_REG0_WDim), 1U); }
  // A blob is a group of rows, for a search that fetches them together.
  uint32_t blobs() const { return get(cfg::THCON_SEC0_REG0_BlobsPerXYPlane); }

  UnpackerConfig config;
  bool is_srca;
  bool uses_contexts;
  unsigned index;
  uint32_t section;
};

// It leaves out the addresses, which kernels change for every tile.
struct UnpackSettings {
  UnpackTransfer common;  // All that does not depend on addresses and counters.

  uint32_t x_size = 0;  // Only for data that is not compressed.
  uint32_t y_size = 0;
  uint32_t z_size = 0;
  uint32_t header_lines = 0;
  uint32_t exponent_bytes = 0;

  ChannelStrides output;
  bool adds_output_counters = true;
  bool rows_are_absolute = false;
};

// Throws Fault.
UnpackSettings decode_unpack_settings(const UnpackContext& context,
                                      const UnpackerParameters& parameters);

struct UnpackAddressing {
  const AddressCounters& own;    // The issuing thread's.
  const AddressCounters& named;  // Those of the thread that the instruction names for X and Y.
  const L1Memory& l1;            // Has the table of where compressed rows start.
};

// The address phase of UNPACR. Throws Fault.
void plan_transfer(isa::UNPACR operands, const UnpackContext& context,
                   const UnpackSettings& settings, const UnpackAddressing& addressing,
                   UnpackTransfer& transfer);

}  // namespace tensim
