// Turns tiles into a row-major matrix of 128 columns.
#include "../stages.h"

enum Argument { kInput, kOutput, kTiles };

void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  unpack_tiles(args[kInput], args[kTiles]);
#elif defined(LLK_TRISC_MATH)
  start_math();
  // The packer reads a row of two faces at once, which only the remapped DEST allows.
  _llk_math_reconfig_remap_(true);
  copy_tiles(args[kTiles]);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_rows<128 / TILE_C_DIM>(args[kOutput], args[kTiles]);
#endif
}
