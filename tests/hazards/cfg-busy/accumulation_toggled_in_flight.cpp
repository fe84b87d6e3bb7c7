// Pack writes a tile and adds the next one to it. It turns accumulation on without waiting for the
// first to leave the packer.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  with_one_section([] {
    pack_slot(0, tile_address(output, 0));  // REPORTED
    if (!with_bug) TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::PACK);
    packer::configure_packers(field::THCON_SEC0_REG1_Pack_L1_Acc, 1);  // REPORTED
    packer::configure_packers(field::THCON_SEC0_REG1_Disable_pack_zero_flags, 1);
    pack_slot(1, tile_address(output, 0));
  });
}
