// A STALLWAIT is meant to keep the next address from the unpacker until it is idle. It holds back
// instructions, and the core's store is none.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  start_unpack();
  init_unpack_tile();
  tensix_sync();
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::UNPACK);
    if (with_bug) {
      get_cfg_pointer()[kSrcAAddress] = tile_address(input, tile);  // REPORTED
      TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
    } else {
      write_config_word(field::THCON_SEC0_REG3_Base_address, tile_address(input, tile));
    }
    rewind_unpackers();
    ckernel_template::run();  // REPORTED
  }
}
