// Copies `input` to `output`. A test replaces the threads that it is about, and keeps the others.
#include "pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  init_unpack_tile();
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    unpack_tile(tile_address(input, tile));
#ifdef DUMMY_VALIDS
    _llk_unpack_set_srcb_dummy_valid_();
#endif
  }
#elif defined(LLK_TRISC_MATH)
  start_math();
  copy_tiles(tile_count);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles(output, tile_count);
#endif
}
