// The pack sequences of Blackhole's one packer, which has four read interfaces.
//
// In DEST, the Y counter selects a row, and Z and W each select a tile: W the first of a call, and
// Z the later ones. Each operation leaves Y and Z at zero.
#pragma once

#include <cstdint>

#include "cpack_common.h"

namespace ckernel::packer {

// One PACR reads up to four rows.
inline constexpr std::uint32_t kReadInterfaces = 4;

struct Read {
  std::uint32_t interfaces = p_pacr::ALL_INTF_ACTIVE;
  bool face_apart = false;  // The rows lie 16 apart. This needs DEST remapped.
  bool zeros = false;

  constexpr std::uint32_t then(std::uint32_t address_mode) const {
    // When zeros are written, the shorthand for all interfaces means something else.
    const std::uint32_t mask = zeros && interfaces == p_pacr::ALL_INTF_ACTIVE ? 0b1111 : interfaces;
    return TT_OP_PACR(0, 0, face_apart, address_mode, 0, zeros, mask, 0, 0, 0, 0, 0);
  }
  // Ends a run of output, so that the next PACR computes a new address in L1.
  constexpr std::uint32_t flush_then(std::uint32_t address_mode) const {
    return then(address_mode) | 1;
  }
};

constexpr std::uint32_t go_to_row(std::uint32_t row) {
  return TT_OP_SETADC(p_setadc::PAC, p_setadc::CH_0, p_setadc::SET_Y, row);
}

inline void set_strides(std::uint32_t src_format, std::uint32_t dst_format,
                        std::uint32_t num_faces) {
  using namespace field;
  // The exponents of a face fill one word of L1.
  write_config_word(
      THCON_SEC0_REG1_Exp_section_size,
      THCON_SEC0_REG1_Exp_section_size.place(IS_BFP_FORMAT(dst_format) ? num_faces : 0));
  const std::uint32_t row_bytes = SCALE_DATUM_SIZE(src_format, FACE_C_DIM);
  const std::uint32_t tile_bytes = row_bytes * kTileRegisterRows;
  write_config_word(PCK0_ADDR_CTRL_XY_REG_0_Ystride,
                    PCK0_ADDR_CTRL_XY_REG_0_Ystride.place(row_bytes));
  write_config_word(PCK0_ADDR_CTRL_ZW_REG_0_Zstride,
                    PCK0_ADDR_CTRL_ZW_REG_0_Zstride.place(tile_bytes) |
                        PCK0_ADDR_CTRL_ZW_REG_0_Wstride.place(tile_bytes));
}

inline void select_section(std::uint32_t first_row) {
  section_first_row = first_row;
  write_config_word(field::DEST_TARGET_REG_CFG_PACK_SEC0_Offset, first_row);
}

// The packer takes the address with the first PACR of a run, so this needs no drain.
inline void aim(std::uint32_t tile, std::uint32_t address) {
  TTI_SETADC(p_setadc::PAC, p_setadc::CH_0, p_setadc::SET_W, tile);
  write_config_word(field::THCON_SEC0_REG1_L1_Dest_addr, address);
}

// One MOP packs the rows of `tiles` tiles in the order in which DEST holds them.
inline void program_tiles(std::uint32_t tiles, std::uint32_t num_faces, bool zeros) {
  constexpr std::uint32_t kNextRows = ADDR_MOD_1, kNextTile = ADDR_MOD_2;
  begin_operation(tiles, FACE_C_DIM);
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
inline void program_tilized_tile(bool zeros) {
  constexpr std::uint32_t kNextRows = ADDR_MOD_1, kBackToStart = ADDR_MOD_2;
  constexpr std::uint32_t kHalfRows = kTileRegisterRows / 2;
  constexpr std::uint32_t kReadsPerFace = kHalfRows / kReadInterfaces;
  constexpr std::uint32_t kRecorded = 2 * kReadsPerFace - 1;  // The MOP supplies the last.
  const Read left{.interfaces = 0b0101, .zeros = zeros},
      right{.interfaces = 0b1010, .zeros = zeros};
  begin_operation(1, FACE_C_DIM);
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

inline void pack_tiles(std::uint32_t first_tile, std::uint32_t address) {
  aim(first_tile, address);
  ckernel_template::run();
  issue_instruction(go_to_row(0));
}

// One MOP writes 16 rows of `tiles` neighbouring tiles into a row-major matrix.
inline void program_untilize(std::uint32_t tiles, std::uint32_t row_bytes, bool zeros) {
  constexpr std::uint32_t kNextTile = ADDR_MOD_1, kNextRow = ADDR_MOD_2;
  constexpr std::uint32_t kOffsetLimit = 1 << 18;
  LLK_ASSERT(row_bytes * TILE_R_DIM <= kOffsetLimit, "a row may be 8 KiB long at most");
  begin_operation(tiles, FACE_C_DIM, true);
  write_config(field::PCK0_ADDR_CTRL_XY_REG_1_Ystride, row_bytes);
  addr_mod_pack_t{.z_src = {1}}.set(kNextTile);
  addr_mod_pack_t{.y_src = {1}, .y_dst = {1}, .z_src = {.clr = true}}.set(kNextRow);

  const Read read{.interfaces = p_pacr::TWO_INTFS_ACTIVE, .face_apart = true, .zeros = zeros};
  ckernel_template loop(FACE_R_DIM, tiles, read.then(kNextTile));
  loop.set_last_inner_loop_instr(read.flush_then(kNextRow));
  loop.set_last_outer_loop_instr(read.flush_then(kNextRow));
  loop.program();
}

inline void untilize(std::uint32_t first_tile, std::uint32_t address) {
  aim(first_tile, address);
  ckernel_template::run();
  issue_instruction(go_to_row(2 * FACE_R_DIM));
  ckernel_template::run();
  reset_counters();
}

}  // namespace ckernel::packer
