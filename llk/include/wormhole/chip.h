// Wormhole's traits, encodings and operand names.
#pragma once

#include <cstdint>

#include "models/isa/instructions.hpp"

namespace ckernel {

namespace chip {

inline constexpr bool kFusesInstructions = false;
inline constexpr bool kRemapsDest = false;
// Unpacking a tile takes twice as long as multiplying it, so a product uses each for two.
inline constexpr bool kMatmulHoldsPairs = true;
inline constexpr bool kImpliesSourceFormats = false;
inline constexpr bool kWritesLowHalvesWhileWide = true;
inline constexpr bool kTilizeInterleavesFaces = false;
// An instruction names one of modes 0 to 3, or of 4 to 7 while the bias or ADDR_MOD_SET_Base is 1.
inline constexpr std::uint32_t kAddressModesInReach = 4;
inline constexpr std::uint32_t kPackers = 4;

// Blackhole's encoders, except where a declaration here hides one.
namespace encode {
using namespace tensim::isa::encode;
struct NotOnWormhole {};
#define INSTRUCTION(mnemonic, ...) using wormhole::mnemonic;
#define ABSENT(mnemonic) inline constexpr NotOnWormhole mnemonic;
#include "models/isa/wormhole_instructions.def"
#undef ABSENT
#undef INSTRUCTION
}  // namespace encode

// A ZEROACC with address mode 0.
constexpr std::uint32_t clear_dest(std::uint32_t extent, bool wide, std::uint32_t which) {
  return encode::ZEROACC(extent | (wide ? 0b100 : 0), 0, which);
}

// clang-format off
struct StallConditions {
  static constexpr std::uint32_t
      NONE = 0, THCON = 1 << 0, UNPACK0 = 1 << 1, UNPACK1 = 1 << 2, PACK0 = 1 << 3, PACK1 = 1 << 4,
      PACK2 = 1 << 5, PACK3 = 1 << 6, MATH = 1 << 7, SRCA_CLR = 1 << 8, SRCB_CLR = 1 << 9,
      SRCA_VLD = 1 << 10, SRCB_VLD = 1 << 11, XMOV = 1 << 12, TRISC_CFG = 1 << 13,
      WAIT_SFPU = 1 << 14, PACK = PACK0 | PACK1 | PACK2 | PACK3;
};

}  // namespace chip

struct p_unpacr_nop {
  static constexpr std::uint32_t UNP_ZEROSRC = 1, UNP_NOP = 2, UNP_NEGINFSRC = 5, UNP_SET_DVALID = 7;
  // Waits for the unpacker's own bank, as an UNPACR does.
  static constexpr std::uint32_t UNP_ZEROSRC_STALL_RESET_WR_RDY = UNP_ZEROSRC | 1 << 4;
};
// clang-format on

}  // namespace ckernel
