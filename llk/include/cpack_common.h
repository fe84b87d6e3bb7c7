// What the pack sequences of both chips are built from.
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

// Each operation defines its other address modes from ADDR_MOD_1 on.
inline constexpr std::uint32_t kRestart = ADDR_MOD_0;

// The packers' settings are in REG1 and REG8 of each THCON section.
constexpr field::Field field_of(std::uint32_t packer, field::Field of_packer_0) {
  constexpr std::uint32_t kFirst = field::THCON_SEC0_REG1_L1_Dest_addr.word;
  return of_packer_0.plus(packer % 2 * (field::THCON_SEC0_REG8_L1_Dest_addr.word - kFirst) +
                          packer / 2 * (field::THCON_SEC1_REG1_L1_Dest_addr.word - kFirst));
}

TT_ALWAYS_INLINE void configure_packers(field::Field of_packer_0, std::uint32_t value) {
  TT_UNROLL
  for (std::uint32_t packer = 0; packer < chip::kPackers; ++packer) {
    write_config(field_of(packer, of_packer_0), value);
  }
}

inline void reset_counters() {
  TTI_SETADCXY(p_setadc::PAC, 0, 0, 0, 0, 0b1010);
  TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b1111);
}

inline void begin_operation(std::uint32_t tiles, std::uint32_t datums_per_read,
                            bool untilize = false) {
  constexpr CounterStep kClear{.clr = true};
  tiles_per_call = tiles;
  untilizes = untilize;
  drain_before_config(p_stall::PACK);
  addr_mod_pack_t{.y_src = kClear, .y_dst = kClear, .z_src = kClear}.set(kRestart);
  TTI_SETADCXX(p_setadc::PAC, datums_per_read - 1, 0);
  reset_counters();
}

inline void require_programmed(std::uint32_t first_tile, bool untilize) {
  LLK_ASSERT(untilize == untilizes, "not the layout of the init call");
  LLK_ASSERT(first_tile + tiles_per_call <= section_tiles,
             "beyond the DEST section, or before _llk_pack_dest_init_");
}

// The length of a row of an untilized matrix.
inline std::uint32_t row_bytes_of(std::uint32_t l1_format, std::uint32_t tiles_per_row) {
  LLK_ASSERT(SCALE_DATUM_SIZE(l1_format, 1) > 1, "only 16- and 32-bit formats");
  return SCALE_DATUM_SIZE(l1_format, tiles_per_row * TILE_C_DIM);
}

}  // namespace ckernel::packer
