// WRCFG takes two cycles, and the first PACR of the MOP can issue in the second.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kAddressWord = field::THCON_SEC0_REG1_L1_Dest_addr.word;
  with_one_section([] {
    for (std::uint32_t slot = 0; slot < tile_count; ++slot) {
      TT_SETADC(p_setadc::PAC, p_setadc::CH_0, p_setadc::SET_W, slot);
      write_gpr(kScratchGpr, tile_address(output, slot));
      TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
      TTI_WRCFG(kScratchGpr, p_cfg::WRCFG_32b, kAddressWord);  // REPORTED
      if (!with_bug) TTI_DMANOP;
      ckernel_template::run();  // REPORTED
    }
  });
}
