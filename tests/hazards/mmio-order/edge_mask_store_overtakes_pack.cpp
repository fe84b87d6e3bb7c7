// The core stores the edge mask for the second tile while the PACRs of the first are still queued.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kLeftColumns = 0x00FF;
  with_one_section([] {
    pack_slot(0, tile_address(output, 0));  // REPORTED
    if (!with_bug) tensix_sync();
    get_cfg_pointer()[field::PCK_EDGE_OFFSET_SEC0_mask.word] = kLeftColumns;  // REPORTED
    TTI_STALLWAIT(p_stall::STALL_PACK, p_stall::TRISC_CFG);
    pack_slot(1, tile_address(output, 1));
  });
}
