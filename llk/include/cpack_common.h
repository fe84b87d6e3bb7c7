// What the pack operations are built from, for Blackhole's one packer with four read interfaces.
//
// In DEST, the Y counter selects a row, and Z and W each select a tile: W the first of a call, and
// Z the later ones. Each operation leaves Y and Z at zero.
#pragma once

#include <cstdint>

#include "ckernel.h"

namespace ckernel::packer {

// The DEST section that pack is draining.
inline std::uint32_t section_first_row;
inline std::uint32_t section_tiles;
// Of the programmed operation.
inline std::uint32_t tiles_per_call;
inline bool untilizes;

// One PACR reads up to four rows. Each operation defines its other address modes from ADDR_MOD_1
// on.
inline constexpr std::uint32_t kReadInterfaces = 4;
inline constexpr std::uint32_t kRestart = ADDR_MOD_0;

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

inline void reset_counters() {
  TTI_SETADCXY(p_setadc::PAC, 0, 0, 0, 0, 0b1010);
  TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b1111);
}

inline void begin_operation(std::uint32_t tiles, bool untilize = false) {
  constexpr CounterStep kClear{.clr = true};
  tiles_per_call = tiles;
  untilizes = untilize;
  drain_before_config(p_stall::PACK);
  addr_mod_pack_t{.y_src = kClear, .y_dst = kClear, .z_src = kClear}.set(kRestart);
  TTI_SETADCXX(p_setadc::PAC, FACE_C_DIM - 1, 0);
  reset_counters();
}

// The packer takes the address with the first PACR of a run, so this needs no drain.
inline void aim(std::uint32_t tile, std::uint32_t address) {
  LLK_ASSERT(tile + tiles_per_call <= section_tiles,
             "beyond the DEST section, or before _llk_pack_dest_init_");
  TTI_SETADC(p_setadc::PAC, p_setadc::CH_0, p_setadc::SET_W, tile);
  write_config_word(field::THCON_SEC0_REG1_L1_Dest_addr, address);
}

// One MOP writes 16 rows of `tiles` neighbouring tiles into a row-major matrix.
inline void program_untilize(std::uint32_t l1_format, std::uint32_t tiles,
                             std::uint32_t tiles_per_row, bool zeros) {
  constexpr std::uint32_t kNextTile = ADDR_MOD_1, kNextRow = ADDR_MOD_2;
  constexpr std::uint32_t kOffsetLimit = 1 << 18;
  const std::uint32_t row_bytes = SCALE_DATUM_SIZE(l1_format, tiles_per_row * TILE_C_DIM);
  LLK_ASSERT(SCALE_DATUM_SIZE(l1_format, 1) > 1, "only 16- and 32-bit formats");
  LLK_ASSERT(row_bytes * TILE_R_DIM <= kOffsetLimit, "a row may be 8 KiB long at most");
  begin_operation(tiles, true);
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
  LLK_ASSERT(untilizes, "not the layout of the init call");
  aim(first_tile, address);
  ckernel_template::run();
  issue_instruction(go_to_row(2 * FACE_R_DIM));
  ckernel_template::run();
  reset_counters();
}

}  // namespace ckernel::packer
