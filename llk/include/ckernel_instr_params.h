// Names for instruction operands. Those that differ between the chips are in chip.h.
#pragma once

#include <cstdint>

#include "ckernel_chip.h"

namespace ckernel {

// clang-format off
// What a STALLWAIT waits for is inherited.
struct p_stall : chip::StallConditions {
  static constexpr std::uint32_t UNPACK = UNPACK0 | UNPACK1, SFPU1 = WAIT_SFPU;
  // What a SEMWAIT waits for.
  static constexpr std::uint32_t STALL_ON_ZERO = 1, STALL_ON_MAX = 2;
  // What either holds back meanwhile.
  static constexpr std::uint32_t
      STALL_TDMA = 1 << 0, STALL_SYNC = 1 << 1, STALL_PACK = 1 << 2, STALL_UNPACK = 1 << 3,
      STALL_XMOV = 1 << 4, STALL_THCON = 1 << 5, STALL_MATH = 1 << 6, STALL_CFG = 1 << 7,
      STALL_SFPU = 1 << 8, STALL_THREAD = (1 << 9) - 1;
};

struct p_setrwc {
  static constexpr std::uint32_t CLR_NONE = 0, CLR_A = 1, CLR_B = 2, CLR_AB = 3;
  static constexpr std::uint32_t CR_A = 1, CR_B = 2, CR_AB = 3, CR_D = 4, CR_ABD = 7;
  static constexpr std::uint32_t
      SET_A = 1, SET_B = 2, SET_AB = 3, SET_D = 4, SET_AD = 5, SET_BD = 6, SET_ABD = 7, SET_F = 8,
      SET_ABD_F = 15;
};

struct p_setadc {
  static constexpr std::uint32_t UNP0 = 1, UNP1 = 2, UNP_A = 1, UNP_B = 2, UNP_AB = 3, PAC = 4;
  static constexpr std::uint32_t CH_0 = 0, CH_1 = 1;
  static constexpr std::uint32_t SET_X = 0, SET_Y = 1, SET_Z = 2, SET_W = 3;
};

struct p_unpacr { static constexpr std::uint32_t RAREFYB_DISABLE = 0; };

struct p_mov { static constexpr std::uint32_t DEST_NORM = 0, DEST_32B_LOW = 1; };
struct p_mova2d { static constexpr std::uint32_t MOV_1_ROW = 0, MOV_8_ROWS = 2; };
struct p_movd2a { static constexpr std::uint32_t MOV_1_ROW = 0, MOV_4_ROWS = 2; };
using p_movd2b = p_movd2a;
using p_movb2a = p_movd2a;

struct p_movb2d {
  static constexpr std::uint32_t
      MOV_1_ROW = 0, MOV_1_ROW_D0_BRCST = 1, MOV_8_ROW_BRCST = 2, MOV_8_ROW_BRCST_D0_BRCST = 3,
      MOV_4_ROWS = 4, MOV_4_ROWS_D0_BRCST = 5;
};

struct p_elwise {
  static constexpr std::uint32_t
      SRCB_NO_BCAST = 0, SRCB_BCAST_COL = 1, SRCB_BCAST_ROW = 2, SRCB_BCAST_ALL = 3;
};

struct p_gpool { static constexpr std::uint32_t DIM_16X16 = 1, INDEX_DIS = 0, INDEX_EN = 1; };

struct p_zeroacc {
  static constexpr std::uint32_t CLR_SPECIFIC = 0, CLR_16 = 1, CLR_HALF = 2, CLR_ALL = 3;
};

struct p_sfpu {
  static constexpr std::uint32_t
      LREG0 = 0, LREG1 = 1, LREG2 = 2, LREG3 = 3, LREG4 = 4, LREG5 = 5, LREG6 = 6, LREG7 = 7,
      LCONST_0 = 9, LCONST_1 = 10;
};

struct p_cfg { static constexpr std::uint32_t WRCFG_32b = 0, WRCFG_128b = 1; };
// clang-format on

// SETDMAREG writes one half of a register.
constexpr std::uint32_t LO_16(std::uint32_t gpr) { return 2 * gpr; }
constexpr std::uint32_t HI_16(std::uint32_t gpr) { return 2 * gpr + 1; }
constexpr std::uint32_t LOWER_HALFWORD(std::uint32_t word) { return word & 0xFFFF; }
constexpr std::uint32_t UPPER_HALFWORD(std::uint32_t word) { return word >> 16; }

}  // namespace ckernel
