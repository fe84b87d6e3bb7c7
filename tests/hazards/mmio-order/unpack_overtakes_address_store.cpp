// The core stores a tile's address to the configuration and unpacks at once. The store may still be
// on its way.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  start_unpack();
  init_unpack_tile();
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    tensix_sync();  // The last tile is done with the address.
    get_cfg_pointer()[kSrcAAddress] = tile_address(input, tile);  // REPORTED
    rewind_unpackers();
    if (!with_bug) TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
    ckernel_template::run();  // REPORTED
  }
}
