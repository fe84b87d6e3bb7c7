// The pack sequences of Wormhole's four packers. Each reads a contiguous run of DEST and writes one
// of L1, at its own offsets from the addresses that they share.
//
// In DEST, the W counter selects a tile, Y a face and Z a row. Each operation leaves Y and Z at
// zero.
#pragma once

#include <cstdint>

#include "cpack_common.h"
#include "wormhole/stepped_address.h"

namespace ckernel::packer {

// In L1 words, for the configured format.
inline std::uint32_t face_words;
inline std::uint32_t exponent_words;

// Of the programmed operation.
inline std::uint32_t faces_per_tile;

// In DEST rows and L1 words.
inline void place_packer(std::uint32_t index, std::uint32_t row, std::uint32_t word,
                         std::uint32_t exponents_to_data = 0) {
  write_config_word(field::DEST_TARGET_REG_CFG_PACK_SEC0_Offset.plus(index), row);
  // Each packer skips a header word, and packer 0's address has already done so.
  if (index != 0) write_config_word(field_of(index, field::THCON_SEC0_REG1_L1_Dest_addr), word - 1);
  write_config_word(field_of(index, field::THCON_SEC0_REG1_Exp_section_size),
                    field::THCON_SEC0_REG1_Exp_section_size.place(exponents_to_data));
}

// Each packer takes a face. In a BFP tile it starts with its word of exponents.
inline void place_packers_on_faces() {
  for (std::uint32_t face = 0; face < chip::kPackers; ++face) {
    const std::uint32_t data = exponent_words + face * face_words;
    const std::uint32_t start = exponent_words != 0 ? face : data;
    place_packer(face, face * FACE_R_DIM, start, data - start);
  }
}

inline void set_strides(std::uint32_t src_format, std::uint32_t dst_format,
                        std::uint32_t num_faces) {
  using namespace field;
  const std::uint32_t row_bytes = SCALE_DATUM_SIZE(src_format, FACE_C_DIM);
  write_config_word(PCK0_ADDR_CTRL_XY_REG_0_Ystride,
                    PCK0_ADDR_CTRL_XY_REG_0_Ystride.place(row_bytes * FACE_R_DIM));
  write_config_word(PCK0_ADDR_CTRL_ZW_REG_0_Zstride,
                    PCK0_ADDR_CTRL_ZW_REG_0_Zstride.place(row_bytes) |
                        PCK0_ADDR_CTRL_ZW_REG_0_Wstride.place(row_bytes * kTileRegisterRows));

  const std::uint32_t exponents_of_face = IS_BFP_FORMAT(dst_format) ? 1 : 0;
  exponent_words = exponents_of_face * num_faces;
  face_words = GET_L1_HEADERLESS_TILE_SIZE(dst_format) / TILE_NUM_FACES - exponents_of_face;
  if (!untilizes) place_packers_on_faces();
}

// The W counter includes the section, which saves rewriting four offsets.
inline void select_section(std::uint32_t first_row) { section_first_row = first_row; }

// With `last`, the run ends, and the next PACR computes a new address in L1.
constexpr std::uint32_t pack(std::uint32_t packers, bool zeros, std::uint32_t address_mode,
                             bool last) {
  return TT_OP_PACR(address_mode, zeros, (1U << packers) - 1, 0, 0, 0, last);
}

// The packers take the address with the first PACR of a run, so this needs no drain.
inline void aim(std::uint32_t tile, std::uint32_t address) {
  constexpr std::uint32_t kOthersFollow = 1U << 31;
  TTI_SETADC(p_setadc::PAC, p_setadc::CH_0, p_setadc::SET_W,
             section_first_row / kTileRegisterRows + tile);
  stepped_address::set(address | kOthersFollow);
  issue_instruction(stepped_address::copy_to(field::THCON_SEC0_REG1_L1_Dest_addr.word));
}

// One MOP packs a tile, with a single PACR.
inline void program_tiles(std::uint32_t tiles, std::uint32_t num_faces, bool zeros) {
  begin_operation(tiles, kFaceDatums);
  faces_per_tile = num_faces;
  place_packers_on_faces();
  ckernel_template(1, 1, pack(num_faces, zeros, kRestart, true)).program();
}

// Tilizing leaves the faces in order.
inline void program_tilized_tile(bool zeros) { program_tiles(1, TILE_NUM_FACES, zeros); }

[[gnu::noinline]] inline void pack_later_tiles(std::uint32_t first_tile, std::uint32_t address) {
  for (std::uint32_t tile = 1; tile < tiles_per_call; ++tile) {
    aim(first_tile + tile, address + tile * faces_per_tile * face_words);
    ckernel_template::run();
  }
}

// The core has no more than a tile's 32 cycles for the usual call, so the loop stays out of it.
inline void pack_tiles(std::uint32_t first_tile, std::uint32_t address) {
  const bool has_more = tiles_per_call != 1;
  aim(first_tile, address);
  ckernel_template::run();
  if (has_more) [[unlikely]]
    pack_later_tiles(first_tile, address);
}

// One MOP writes `tiles` neighbouring tiles into a row-major matrix. Each packer takes eight of the
// 32 rows, and gathers a row from the left and right face of each tile in turn.
inline void program_untilize(std::uint32_t tiles, std::uint32_t row_bytes, bool zeros) {
  constexpr std::uint32_t kRightFace = ADDR_MOD_1, kNextTile = ADDR_MOD_2, kNextRow = ADDR_MOD_3;
  constexpr std::uint32_t kRowsEach = TILE_R_DIM / chip::kPackers;
  const std::uint32_t row_words = row_bytes / kL1WordBytes;
  begin_operation(tiles, FACE_C_DIM, true);
  for (std::uint32_t index = 0; index < chip::kPackers; ++index) {
    const std::uint32_t row = index * kRowsEach;
    place_packer(index, row / FACE_R_DIM * 2 * FACE_R_DIM + row % FACE_R_DIM, row * row_words);
  }
  // The output counters move only in steps of 256 bytes, so the MOP rewrites the address instead.
  stepped_address::set_step(row_words);
  addr_mod_pack_t{.y_src = {1}}.set(kRightFace);
  addr_mod_pack_t{.y_src = {TILE_NUM_FACES - 1}}.set(kNextTile);
  addr_mod_pack_t{.y_src = {.clr = true}, .z_src = {1}}.set(kNextRow);

  const auto read = [zeros](std::uint32_t address_mode, bool last = false) {
    return pack(chip::kPackers, zeros, address_mode, last);
  };
  ckernel_template loop(kRowsEach, tiles, read(kRightFace), read(kNextTile));
  loop.set_last_inner_loop_instr(read(kNextRow, true));
  loop.set_last_outer_loop_instr(read(kRestart, true));
  loop.set_end_ops(stepped_address::kAdvance,
                   stepped_address::copy_to(field::THCON_SEC0_REG1_L1_Dest_addr.word));
  loop.program();
}

inline void untilize(std::uint32_t first_tile, std::uint32_t address) {
  aim(first_tile, address);
  ckernel_template::run();
}

}  // namespace ckernel::packer
