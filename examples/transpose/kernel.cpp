// Transposes a matrix: the unpacker takes the tiles column by column, and math transposes each.
#include "../stages.h"
#include "llk_math_transpose_dest.h"

enum Argument { kInput, kOutput, kTiles, kColumnTiles };

void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  init_unpack_tile();
  for (std::uint32_t column = 0; column < args[kColumnTiles]; ++column) {
    for (std::uint32_t tile = column; tile < args[kTiles]; tile += args[kColumnTiles]) {
      unpack_tile(tile_address(args[kInput], tile));
      _llk_unpack_set_srcb_dummy_valid_();
    }
  }
#elif defined(LLK_TRISC_MATH)
  start_math();
  fill_sections(args[kTiles], [](std::uint32_t slot) {
    _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>();
    copy_tile(slot);
    _llk_math_transpose_dest_init_<true, kWide>();
    _llk_math_transpose_dest_<kWide, true, kWide>(slot);
  });
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles(args[kOutput], args[kTiles]);
#endif
}
