// Unpack sets SrcA valid for every tile, and math never releases it. The third finds no free bank.
#include "scalar_broadcast.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  unpacker::set_read_mode({});
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    if (with_bug) issue_instruction(unpacker::zero_bank(SrcA));  // REPORTED
    unpack_first_face_to_srcb(tile);
  }
#elif defined(LLK_TRISC_MATH)
  broadcast_scalars([] { issue_instruction(math::release(p_setrwc::CLR_B)); });
#endif
}
