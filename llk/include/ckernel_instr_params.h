// Names for instruction operands. The wait conditions and the move modes are Blackhole's.
#pragma once

#include <cstdint>

namespace ckernel {

// clang-format off
struct p_stall {
  // What a STALLWAIT waits for.
  static constexpr std::uint32_t
      NONE = 0, THCON = 1 << 0, UNPACK0 = 1 << 1, UNPACK1 = 1 << 2, PACK0 = 1 << 3, MATH = 1 << 4,
      SRCA_CLR = 1 << 5, SRCB_CLR = 1 << 6, SRCA_VLD = 1 << 7, SRCB_VLD = 1 << 8, XMOV = 1 << 9,
      TRISC_CFG = 1 << 10, WAIT_SFPU = 1 << 11, CFGEXU = 1 << 12,
      UNPACK = UNPACK0 | UNPACK1, PACK = PACK0, SFPU1 = WAIT_SFPU;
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

struct p_unpacr_nop {
  static constexpr std::uint32_t UNP_ZEROSRC = 1, CLR_SRC = 1, UNP_NOP = 2, SET_DVALID = 1;
  static constexpr std::uint32_t CLR_SRC_0 = 0, CLR_SRC_NEGINF = 1;
};

struct p_pacr {
  static constexpr std::uint32_t CFG_CTXT_0 = 0, ADDR_CNT_CTXT_0 = 0, NO_CTXT_CTRL = 0;
  static constexpr std::uint32_t NO_ROW_PAD_ZERO = 0;
  static constexpr std::uint32_t DST_ACCESS_NORMAL_MODE = 0, DST_ACCESS_STRIDED_MODE = 1;
  static constexpr std::uint32_t ALL_INTF_ACTIVE = 0, SINGLE_INTF_ACTIVE = 1, TWO_INTFS_ACTIVE = 3;
};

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

struct p_cfg { static constexpr std::uint32_t WRCFG_32b = 0, WRCFG_128b = 1; };
// clang-format on

// SETDMAREG writes one half of a register.
constexpr std::uint32_t LO_16(std::uint32_t gpr) { return 2 * gpr; }
constexpr std::uint32_t HI_16(std::uint32_t gpr) { return 2 * gpr + 1; }
constexpr std::uint32_t LOWER_HALFWORD(std::uint32_t word) { return word & 0xFFFF; }
constexpr std::uint32_t UPPER_HALFWORD(std::uint32_t word) { return word >> 16; }

}  // namespace ckernel
