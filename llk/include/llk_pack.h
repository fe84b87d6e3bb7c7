// Sets the packer's formats, and packs tiles from DEST to L1.
#pragma once

#include <cstdint>

#include "llk_pack_common.h"
#include "llk_pack_untilize.h"

namespace ckernel {

namespace packer {

inline void require_supported_shape(std::uint32_t face_r_dim, std::uint32_t tile_c_dim,
                                    std::uint32_t num_faces, bool partial_face, bool narrow_tile) {
  require_whole_faces(face_r_dim, num_faces);
  LLK_ASSERT(tile_c_dim == TILE_C_DIM || (tile_c_dim == FACE_C_DIM && num_faces < TILE_NUM_FACES),
             "a tile is one or two faces wide");
  LLK_ASSERT(!partial_face && !narrow_tile, "only whole faces");
}

// DEST's values are rounded to `src_format`, pass ReLU, and are then cut down to `dst_format`.
inline void set_formats(bool wide_dest, std::uint32_t src_format, std::uint32_t dst_format,
                        std::uint32_t num_faces) {
  using namespace field;
  using enum DataFormat;
  LLK_ASSERT(is_float_format(src_format)
                 ? is_float_format(dst_format)
                 : is_integer_format(src_format) && src_format == dst_format,
             "bad conversion");
  LLK_ASSERT(wide_dest || !needs_32bit_dest(src_format), "this format needs 32-bit DEST");
  LLK_ASSERT(!wide_dest || !IS_A_FORMAT(src_format) || is_one_of<Float16>(src_format),
             "from 32-bit DEST, go through Float16 or Float32");
  drain_before_config(p_stall::PACK);
  write_config(ALU_FORMAT_SPEC_REG2_Dstacc, src_format);
  configure_packers(THCON_SEC0_REG1_In_data_format, src_format);
  configure_packers(THCON_SEC0_REG1_Out_data_format, dst_format);
  write_config_word(
      PCK_DEST_RD_CTRL_Read_32b_data,
      PCK_DEST_RD_CTRL_Read_32b_data.place(wide_dest) |
          PCK_DEST_RD_CTRL_Read_unsigned.place(is_one_of<UInt8>(dst_format)) |
          PCK_DEST_RD_CTRL_Round_10b_mant.place(wide_dest && is_one_of<Float16>(src_format)));

  // Values too small for a five-bit shared exponent become zero.
  constexpr std::uint32_t kLeastFiveBitExponent = 127 - 14;
  const bool narrows =
      wide_dest && !IS_A_FORMAT(src_format) && is_one_of<Bfp8, Bfp4, Bfp2>(dst_format);
  configure_packers(THCON_SEC0_REG1_Exp_threshold_en, narrows);
  configure_packers(THCON_SEC0_REG1_Exp_threshold, narrows ? kLeastFiveBitExponent : 0);

  set_strides(src_format, dst_format, num_faces);
}

inline void reset(std::uint32_t relu_config) {
  using namespace field;
  drain_before_config(p_stall::PACK);
  TT_UNROLL
  for (std::uint32_t packer = 0; packer < chip::kPackers; ++packer) {
    write_config_word(field_of(packer, THCON_SEC0_REG1_Disable_zero_compress),
                      THCON_SEC0_REG1_Disable_zero_compress.place(1));
    write_config_word(PACK_COUNTERS_SEC0_pack_reads_per_xy_plane.plus(packer),
                      PACK_COUNTERS_SEC0_pack_reads_per_xy_plane.place(FACE_R_DIM));
  }
  _llk_pack_reduce_mask_clear_();
  _llk_pack_reconfig_l1_acc_(0);
  _llk_pack_relu_config_(relu_config);
}

}  // namespace packer

// A "dst" format is the one in L1. The configuration serves every layout, so `untilize` and
// `tilize` matter only to _llk_pack_init_.
template <bool is_fp32_dest_acc_en, bool untilize = false, bool tilize = false>
inline void _llk_pack_hw_configure_(std::uint32_t src_format, std::uint32_t dst_format,
                                    std::uint32_t /*tile_size*/ = 0,
                                    std::uint32_t face_r_dim = FACE_R_DIM,
                                    std::uint32_t tile_c_dim = TILE_C_DIM,
                                    std::uint32_t num_faces = TILE_NUM_FACES,
                                    bool partial_face = false, bool narrow_tile = false,
                                    std::uint32_t relu_config = 0) {
  packer::require_supported_shape(face_r_dim, tile_c_dim, num_faces, partial_face, narrow_tile);
  packer::reset(relu_config);
  packer::set_formats(is_fp32_dest_acc_en, src_format, dst_format, num_faces);
}

// `untilize` writes each tile as a row-major 32x32 matrix, after _llk_math_reconfig_remap_.
// `tilize` is for tiles from _llk_unpack_tilize_. Otherwise each _llk_pack_ packs `num_tiles`
// tiles.
template <bool untilize = false, bool zero_output = false, bool tilize = false>
inline void _llk_pack_init_(std::uint32_t dst_format, std::uint32_t face_r_dim = FACE_R_DIM,
                            std::uint32_t tile_c_dim = TILE_C_DIM,
                            std::uint32_t num_faces = TILE_NUM_FACES, bool partial_face = false,
                            bool narrow_tile = false, std::uint32_t num_tiles = 1) {
  static_assert(!(untilize && tilize), "choose one layout");
  packer::require_supported_shape(face_r_dim, tile_c_dim, num_faces, partial_face, narrow_tile);
  const bool can_pack_several = !untilize && !tilize && !IS_BFP_FORMAT(dst_format);
  LLK_ASSERT(num_tiles == 1 || (num_tiles > 1 && can_pack_several), "one tile at a time");
  if constexpr (untilize || tilize) require_whole_tile(face_r_dim, num_faces);
  if constexpr (untilize) {
    packer::program_untilize(1, packer::row_bytes_of(dst_format, 1), zero_output);
  } else if constexpr (tilize) {
    packer::program_tilized_tile(zero_output);
  } else {
    packer::program_tiles(num_tiles, num_faces, zero_output);
  }
}

template <bool untilize = false, bool zero_output = false, bool tilize = false>
inline void _llk_pack_init_(std::uint32_t /*src_format*/, std::uint32_t dst_format,
                            std::uint32_t face_r_dim, std::uint32_t tile_c_dim,
                            std::uint32_t num_faces, bool partial_face = false,
                            bool narrow_tile = false, std::uint32_t num_tiles = 1,
                            bool skip_bh_tilize_workaround = false) {
  LLK_ASSERT(!skip_bh_tilize_workaround, "8-bit formats cannot be tilized");
  _llk_pack_init_<untilize, zero_output, tilize>(dst_format, face_r_dim, tile_c_dim, num_faces,
                                                 partial_face, narrow_tile, num_tiles);
}

template <bool is_fp32_dest_acc_en, bool is_tile_dim_reconfig_en = false>
inline void _llk_pack_reconfig_data_format_(std::uint32_t src_format, std::uint32_t dst_format,
                                            std::uint32_t /*tile_size*/ = 0,
                                            std::uint32_t face_r_dim = FACE_R_DIM,
                                            std::uint32_t tile_c_dim = TILE_C_DIM,
                                            std::uint32_t num_faces = TILE_NUM_FACES,
                                            bool partial_face = false, bool narrow_tile = false,
                                            std::uint32_t num_tiles = 1) {
  packer::set_formats(is_fp32_dest_acc_en, src_format, dst_format, num_faces);
  if constexpr (is_tile_dim_reconfig_en) {
    _llk_pack_init_(dst_format, face_r_dim, tile_c_dim, num_faces, partial_face, narrow_tile,
                    num_tiles);
  } else {
    packer::require_supported_shape(face_r_dim, tile_c_dim, num_faces, partial_face, narrow_tile);
  }
}

template <DstSync, bool is_fp32_dest_acc_en, bool untilize = false>
inline void _llk_pack_(std::uint32_t tile_index, std::uint32_t address) {
  packer::require_programmed(tile_index, untilize);
  if constexpr (untilize) {
    packer::untilize(tile_index, address);
  } else {
    packer::pack_tiles(tile_index, address);
  }
}

inline void _llk_pack_uninit_() { packer::reset_counters(); }

}  // namespace ckernel
