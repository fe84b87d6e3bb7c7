// Turns a row-major matrix into tiles.
#include "../stages.h"
#include "llk_unpack_tilize.h"

enum Argument { kInput, kOutput, kTiles, kColumnTiles };

void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  _llk_unpack_tilize_init_(kFormat, kFormat, args[kColumnTiles]);
  // 32 rows of the matrix take as much room as the tiles that they become.
  for (std::uint32_t first = 0; first < args[kTiles]; first += args[kColumnTiles]) {
    for (std::uint32_t column = 0; column < args[kColumnTiles]; ++column) {
      _llk_unpack_tilize_(tile_address(args[kInput], first), column, kFormat, kFormat);
    }
  }
#elif defined(LLK_TRISC_MATH)
  start_math();
  copy_tiles</*kTilized=*/true>(args[kTiles]);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles</*kTilized=*/true>(args[kOutput], args[kTiles]);
#endif
}
