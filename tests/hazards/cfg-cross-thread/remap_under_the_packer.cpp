// Math reorders DEST's rows as soon as it has handed a section over, while pack may be reading it.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  start_math();
  copy_tiles(kSectionTiles);
  if (!with_bug) math::wait_until_dest_is_idle();
  cfg_reg_rmw_tensix<DEST_ACCESS_CFG_remap_addrs_RMW>(1);  // REPORTED
  cfg_reg_rmw_tensix<DEST_ACCESS_CFG_swizzle_32b_RMW>(1);
  copy_tiles(kSectionTiles);
}
