// Blackhole's traits, encodings and operand names.
#pragma once

#include <cstdint>

#include "models/isa/instructions.hpp"

namespace ckernel {

namespace chip {

inline constexpr bool kFusesInstructions = true;
inline constexpr bool kRemapsDest = true;
// Its unpackers keep up with the matrix unit, so a product holds one tile at a time.
inline constexpr bool kMatmulHoldsPairs = false;
// The matrix unit reads each bank in the format that it was unpacked in.
inline constexpr bool kImpliesSourceFormats = true;
// A move into the low halves of DEST needs 32-bit accumulation switched off.
inline constexpr bool kWritesLowHalvesWhileWide = false;
inline constexpr bool kTilizeInterleavesFaces = true;
inline constexpr std::uint32_t kAddressModesInReach = 8;
inline constexpr std::uint32_t kPackers = 1;

namespace encode = tensim::isa::encode;

// A ZEROACC with address mode 0.
constexpr std::uint32_t clear_dest(std::uint32_t extent, bool wide, std::uint32_t which) {
  return encode::ZEROACC(extent, wide, 0, 0, which);
}

// clang-format off
struct StallConditions {
  static constexpr std::uint32_t
      NONE = 0, THCON = 1 << 0, UNPACK0 = 1 << 1, UNPACK1 = 1 << 2, PACK0 = 1 << 3, MATH = 1 << 4,
      SRCA_CLR = 1 << 5, SRCB_CLR = 1 << 6, SRCA_VLD = 1 << 7, SRCB_VLD = 1 << 8, XMOV = 1 << 9,
      TRISC_CFG = 1 << 10, WAIT_SFPU = 1 << 11, CFGEXU = 1 << 12, PACK = PACK0;
};

}  // namespace chip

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
// clang-format on

}  // namespace ckernel
