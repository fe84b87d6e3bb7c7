// Fills each tile with its first value. Only SrcB carries data.
#pragma once

#include "../support/pipeline.h"

TT_ALWAYS_INLINE void unpack_first_face_to_srcb(std::uint32_t tile) {
  const std::uint32_t address = tile_address(input, tile);
  unpacker::with_addresses(address, address, [] { issue_instruction(unpacker::fill_bank(SrcB)); });
}

// Calls `release()` after each tile.
inline void broadcast_scalars(auto release) {
  start_math();
  math::begin_operation();
  fill_sections(tile_count, [release](std::uint32_t slot) {
    math::set_dest_row(math::dest_row_of(slot));
    for (std::uint32_t row = 0; row < kTileRegisterRows; row += math::kBlockRows) {
      TT_MOVB2D(0, 0, math::kStay, p_movb2d::MOV_8_ROW_BRCST_D0_BRCST, row);
    }
    release();
  });
}
