// The examples' stages, and some more for tests that take a section apart.
#pragma once

#include "../../../examples/stages.h"
#include "arguments.h"
#include "ckernel_sfpu.h"

inline constexpr std::uint32_t kVectorsOfTile = TILE_NUM_FACES * sfpu::kVectorsOfFace;
inline constexpr std::uint32_t kVectorStay = math::mode_operand(math::kVectorStay);
// SFPLOAD and SFPSTORE take DEST's format from the configuration.
inline constexpr std::uint32_t kAsConfigured = 0;

TT_ALWAYS_INLINE void next_vector() { TTI_INCRWC(0, 2, 0, 0); }

// Copies each tile to DEST, and calls `finish(slot)` on it there.
inline void copy_tiles_then(auto finish) {
  start_math();
  _llk_math_eltwise_unary_sfpu_init_();
  _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>();
  fill_sections(tile_count, [finish](std::uint32_t slot) {
    copy_tile(slot);
    finish(slot);
  });
}

inline void negate_tile(std::uint32_t slot) {
  _llk_math_eltwise_unary_sfpu_params_(sfpu::_calculate_negative_<false>, slot);
}

TT_ALWAYS_INLINE void pack_slot(std::uint32_t slot, std::uint32_t address) {
  _llk_pack_<kSync, kWide>(slot, address);
}

// Sets the packer up, and calls `pack()` on the only section.
inline void with_one_section(auto pack) {
  start_pack();
  _llk_pack_init_(kFormat);
  _llk_packer_wait_for_math_done_();
  pack();
  _llk_pack_dest_section_done_<kSync, kWide>();
}

// For unpack code that keeps to the first context, and sets its address by itself.
inline constexpr std::uint32_t kSrcAAddress = unpacker::base_address_word(SrcA, 0);

TT_ALWAYS_INLINE void rewind_unpackers() { TTI_SETADCZW(p_setadc::UNP_AB, 0, 0, 0, 0, 0b1111); }
