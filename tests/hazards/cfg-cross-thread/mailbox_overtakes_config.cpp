// Math switches the packer to 32-bit DEST and tells pack by mailbox. The switch is only queued, and
// a STALLWAIT does not hold the core's store back.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_MATH)
  _llk_math_pack_sync_init_<kSync, true>();
  _llk_math_hw_configure_<true>(kFormat, kFormat);
  _llk_math_eltwise_unary_datacopy_init_<A2D, true>();
  fill_sections(tile_count, [](std::uint32_t slot) {
    _llk_math_eltwise_unary_datacopy_<A2D, kSync, true>(slot, kFormat, kFormat);
  });
  mailbox_read(PackThreadId);
  cfg_reg_rmw_tensix<PCK_DEST_RD_CTRL_Read_32b_data_RMW>(1);  // REPORTED
  if (with_bug) {
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::TRISC_CFG);
  } else {
    tensix_sync();
  }
  mailbox_write(PackThreadId, 1);
#elif defined(LLK_TRISC_PACK)
  start_pack();
  _llk_pack_init_(kFormat);
  tensix_sync();
  mailbox_write(MathThreadId, 1);
  mailbox_read(MathThreadId);
  _llk_packer_wait_for_math_done_();
  for (std::uint32_t slot = 0; slot < tile_count; ++slot) {
    pack_slot(slot, tile_address(output, slot));  // REPORTED
  }
  _llk_pack_dest_section_done_<kSync, true>();
#endif
}
