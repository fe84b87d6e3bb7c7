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
  write_config(THCON_SEC0_REG1_In_data_format, src_format);
  write_config(THCON_SEC0_REG1_Out_data_format, dst_format);
  // The exponents of a face fill one word of L1.
  write_config_word(
      THCON_SEC0_REG1_Exp_section_size,
      THCON_SEC0_REG1_Exp_section_size.place(IS_BFP_FORMAT(dst_format) ? num_faces : 0));
  write_config_word(
      PCK_DEST_RD_CTRL_Read_32b_data,
      PCK_DEST_RD_CTRL_Read_32b_data.place(wide_dest) |
          PCK_DEST_RD_CTRL_Read_unsigned.place(is_one_of<UInt8>(dst_format)) |
          PCK_DEST_RD_CTRL_Round_10b_mant.place(wide_dest && is_one_of<Float16>(src_format)));

  // Values too small for a five-bit shared exponent become zero.
  constexpr std::uint32_t kLeastFiveBitExponent = 127 - 14;
  const bool narrows =
      wide_dest && !IS_A_FORMAT(src_format) && is_one_of<Bfp8, Bfp4, Bfp2>(dst_format);
  write_config(THCON_SEC0_REG1_Exp_threshold_en, narrows);
  write_config(THCON_SEC0_REG1_Exp_threshold, narrows ? kLeastFiveBitExponent : 0);

  const std::uint32_t row_bytes = SCALE_DATUM_SIZE(src_format, FACE_C_DIM);
  const std::uint32_t tile_bytes = row_bytes * kTileRegisterRows;
  write_config_word(PCK0_ADDR_CTRL_XY_REG_0_Ystride,
                    PCK0_ADDR_CTRL_XY_REG_0_Ystride.place(row_bytes));
  write_config_word(PCK0_ADDR_CTRL_ZW_REG_0_Zstride,
                    PCK0_ADDR_CTRL_ZW_REG_0_Zstride.place(tile_bytes) |
                        PCK0_ADDR_CTRL_ZW_REG_0_Wstride.place(tile_bytes));
}

inline void reset(std::uint32_t relu_config) {
  using namespace field;
  drain_before_config(p_stall::PACK);
  write_config_word(THCON_SEC0_REG1_Disable_zero_compress,
                    THCON_SEC0_REG1_Disable_zero_compress.place(1));
  write_config_word(PACK_COUNTERS_SEC0_pack_reads_per_xy_plane,
                    PACK_COUNTERS_SEC0_pack_reads_per_xy_plane.place(FACE_R_DIM));
  _llk_pack_reduce_mask_clear_();
  _llk_pack_reconfig_l1_acc_(0);
  _llk_pack_relu_config_(relu_config);
}

// One MOP packs the rows of `tiles` tiles in the order in which DEST holds them.
inline void program_rows_in_order(std::uint32_t tiles, std::uint32_t num_faces, bool zeros) {
  constexpr std::uint32_t kNextRows = ADDR_MOD_1, kNextTile = ADDR_MOD_2;
  begin_operation(tiles);
  addr_mod_pack_t{.y_src = {kReadInterfaces}}.set(kNextRows);
  addr_mod_pack_t{.y_src = {.clr = true}, .z_src = {1}}.set(kNextTile);
  const Read read{.zeros = zeros};
  ckernel_template loop(tiles, num_faces * FACE_R_DIM / kReadInterfaces, read.then(kNextRows));
  loop.set_last_inner_loop_instr(read.then(kNextTile));
  loop.set_last_outer_loop_instr(read.flush_then(kRestart));
  loop.program();
}

// One MOP packs a tile that _llk_unpack_tilize_ delivered: in each half of it, the even rows are
// the left face and the odd rows the right one.
inline void program_interleaved_rows(bool zeros) {
  constexpr std::uint32_t kNextRows = ADDR_MOD_1, kBackToStart = ADDR_MOD_2;
  constexpr std::uint32_t kHalfRows = kTileRegisterRows / 2;
  constexpr std::uint32_t kReadsPerFace = kHalfRows / kReadInterfaces;
  constexpr std::uint32_t kRecorded = 2 * kReadsPerFace - 1;  // The MOP supplies the last.
  const Read left{.interfaces = 0b0101, .zeros = zeros},
      right{.interfaces = 0b1010, .zeros = zeros};
  begin_operation(1);
  addr_mod_pack_t{.y_src = {kReadInterfaces}}.set(kNextRows);
  addr_mod_pack_t{.y_src = {.cr = true}}.set(kBackToStart);
  load_replay_buf(0, kRecorded, [&] {
    for (std::uint32_t read = 1; read <= kRecorded; ++read) {
      const Read& face = read <= kReadsPerFace ? left : right;
      push_instruction(face.then(read == kReadsPerFace ? kBackToStart : kNextRows));
    }
  });
  ckernel_template loop(2, 1, lltt::replay_insn(0, kRecorded), right.then(kNextRows));
  loop.set_last_outer_loop_instr(right.flush_then(kRestart));
  loop.set_end_op(go_to_row(kHalfRows));
  loop.program();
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

// `untilize` writes each tile as a row-major 32x32 matrix, and needs DEST remapped. `tilize` is for
// tiles from _llk_unpack_tilize_. Otherwise each _llk_pack_ packs `num_tiles` tiles.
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
    packer::program_untilize(dst_format, 1, 1, zero_output);
  } else if constexpr (tilize) {
    packer::program_interleaved_rows(zero_output);
  } else {
    packer::program_rows_in_order(num_tiles, num_faces, zero_output);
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
  if constexpr (untilize) {
    packer::untilize(tile_index, address);
  } else {
    LLK_ASSERT(!packer::untilizes, "not the layout of the init call");
    packer::aim(tile_index, address);
    ckernel_template::run();
    issue_instruction(packer::go_to_row(0));
  }
}

inline void _llk_pack_uninit_() { packer::reset_counters(); }

}  // namespace ckernel
