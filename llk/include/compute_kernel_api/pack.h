// Packing tiles from DEST into a circular buffer, and the packer's settings.
#pragma once

#include "compute_kernel_api/cb_api.h"
#include "llk_pack.h"

namespace ckernel {

namespace compute {

// A 16-bit DEST holds Float16 if the kernel's inputs have five exponent bits, or else Float16_b.
inline bool dest_holds_float16;

// What the packer rounds DEST's values to. A BFP value is rounded when it gets its exponent, so
// rounding it before would do so twice.
inline uint32_t pack_source_format(uint32_t output) {
  using enum DataFormat;
  if (is_integer_format(output)) return output;
  if (!kWideDest) return to_underlying(dest_holds_float16 ? Float16 : Float16_b);
  return is_one_of<Tf32, Float16_b, Float16>(output) ? output : to_underlying(Float32);
}

// Even with no bit to drop, rounding turns a NaN into infinity and -0 into 0.
inline void skip_needless_rounding(uint32_t output) {
  if (!kWideDest && is_float_format(output)) write_config(field::PCK_DEST_RD_CTRL_Read_int8, 1);
}

// For after an operation that packs in another layout.
inline void pack_whole_tiles() {
  if constexpr (kOnPack) packer::program_tiles(1, TILE_NUM_FACES, false);
}

}  // namespace compute

// Packs into the next reserved page, or with `out_of_order_output` into the one that is named.
template <bool out_of_order_output = false>
inline void pack_tile(uint32_t dst_index, uint32_t cb, uint32_t output_index = 0) {
  if constexpr (compute::kOnPack) {
    const uint32_t page = out_of_order_output ? output_index : compute::packed_tiles[cb]++;
    _llk_pack_<DST_SYNC_MODE, compute::kWideDest>(dst_index, compute::back_address(cb, page));
  }
}

inline void pack_tile_block(uint32_t first_dst_index, uint32_t cb, uint32_t tiles) {
  for (uint32_t tile = 0; tile < tiles; ++tile) pack_tile(first_dst_index + tile, cb);
}

ALWI void matmul_pack_tile(uint32_t first_dst_index, uint32_t cb, uint32_t tiles) {
  pack_tile_block(first_dst_index, cb, tiles);
}

[[gnu::noinline]] inline void pack_reconfig_data_format(uint32_t new_cb) {
  if constexpr (compute::kOnPack) {
    const uint32_t output = compute::l1_format(new_cb);
    _llk_pack_reconfig_data_format_<compute::kWideDest>(compute::pack_source_format(output),
                                                        output);
    compute::skip_needless_rounding(output);
  }
}

ALWI void pack_reconfig_data_format(uint32_t old_cb, uint32_t new_cb) {
  if (compute::kOnPack && compute::l1_format(old_cb) != compute::l1_format(new_cb)) {
    pack_reconfig_data_format(new_cb);
  }
}

// Not in tt-metal. Until the next change of format, 32-bit floats are truncated to Float16_b and
// not rounded. That keeps the NaNs and -0 among values that are rounded already.
inline void pack_reconfig_truncating(uint32_t new_cb) {
  pack_reconfig_data_format(new_cb);
  if (compute::kOnPack && is_one_of<DataFormat::Float16_b>(compute::l1_format(new_cb))) {
    write_config(field::PCK_DEST_RD_CTRL_Read_int8, 1);
  }
}

// Whether packing adds to what the page holds.
ALWI void pack_reconfig_l1_acc(uint32_t enable) {
  if constexpr (compute::kOnPack) _llk_pack_reconfig_l1_acc_(enable);
}

// Takes what _llk_pack_relu_config_ does.
ALWI void pack_relu_config(uint32_t config) {
  if constexpr (compute::kOnPack) _llk_pack_relu_config_(config);
}

// tt-metal's kernels call these two inside PACK().
ALWI void llk_pack_reconfig_l1_acc(uint32_t enable) { pack_reconfig_l1_acc(enable); }
ALWI void llk_pack_relu_config(uint32_t config) { pack_relu_config(config); }

}  // namespace ckernel
