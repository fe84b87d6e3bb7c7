// Packs two tiles as tiles, then the same two as a row-major matrix, which needs DEST remapped.
//
// Math is free to run ahead as soon as it has handed over the first section. With SKIP_WAIT it
// changes the mapping there and then. The packer reads that section through the new mapping, and
// the rows of `tiled` come out shuffled.
#include "../stages.h"

enum Argument { kInput, kTiled, kRows };

void run_kernel([[maybe_unused]] const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  unpack_tiles(args[kInput], kSectionTiles);
  unpack_tiles(args[kInput], kSectionTiles);
#elif defined(LLK_TRISC_MATH)
  start_math();
  copy_tiles(kSectionTiles);
#ifdef SKIP_WAIT
  cfg_reg_rmw_tensix<DEST_ACCESS_CFG_remap_addrs_RMW>(1);
  cfg_reg_rmw_tensix<DEST_ACCESS_CFG_swizzle_32b_RMW>(1);
#else
  _llk_math_reconfig_remap_(true);  // The same two writes, once pack has freed the section.
#endif
  copy_tiles(kSectionTiles);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles(args[kTiled], kSectionTiles);
  pack_rows<kSectionTiles>(args[kRows], kSectionTiles);
#endif
}
