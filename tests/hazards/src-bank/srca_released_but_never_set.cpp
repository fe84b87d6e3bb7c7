// Math releases both sources, though unpack fills only SrcB. The two lose step on SrcA's banks.
#include "scalar_broadcast.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  unpacker::set_read_mode({});
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) unpack_first_face_to_srcb(tile);
#elif defined(LLK_TRISC_MATH)
  broadcast_scalars([] {
    issue_instruction(math::release(with_bug ? p_setrwc::CLR_AB : p_setrwc::CLR_B));  // REPORTED
  });
#endif
}
