// Unpack sends dummy valids that math has no use for. Math runs vector code and releases them,
// perhaps before they have come.
#include "transposing.h"

void run_kernel(const std::uint32_t* /*args*/) {
  copy_tiles_then([](std::uint32_t slot) {
    negate_tile(slot);
    if (!with_bug) TTI_STALLWAIT(p_stall::STALL_MATH, p_stall::MATH | kBothValid);
    TTI_SETRWC(p_setrwc::CLR_AB, 0, 0, 0, 0, p_setrwc::SET_AB);  // REPORTED
  });
}
