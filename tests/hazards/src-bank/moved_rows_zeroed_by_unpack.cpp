// Math moves rows of DEST into both sources and adds them. Unpack's dummy valids zero those banks,
// and nothing makes the moves come second.
#include "transposing.h"

void run_kernel(const std::uint32_t* /*args*/) {
  copy_tiles_then([](std::uint32_t /*slot*/) {
    if (!with_bug) TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::MATH | kBothValid);
    for (std::uint32_t row = 0; row < math::kBlockRows; row += math::kMoveRows) {
      TT_MOVD2A(0, row, math::kStay, p_movd2a::MOV_4_ROWS, row);  // REPORTED
      TT_MOVD2B(0, row, math::kStay, p_movd2b::MOV_4_ROWS, row);
    }
    TTI_ELWADD(p_setrwc::CLR_AB, 0, p_elwise::SRCB_NO_BCAST, math::kStay, 0);
  });
}
