// Copies tiles from L1 through DEST and back.
#include "../stages.h"

enum Argument { kInput, kOutput, kTiles };

void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  unpack_tiles(args[kInput], args[kTiles]);
#elif defined(LLK_TRISC_MATH)
  start_math();
  copy_tiles(args[kTiles]);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles(args[kOutput], args[kTiles]);
#endif
}
