// Unpack's set-up makes DEST 32 bits wide. Math fills a tile without any unpacked data, so nothing
// makes it wait for that.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  if (with_bug) cfg_reg_rmw_tensix<ALU_ACC_CTRL_SFPU_Fp32_enabled_RMW>(1);  // REPORTED
#elif defined(LLK_TRISC_MATH)
  constexpr std::uint32_t kFromBfloat16 = 0, kTwo = 0x4000;
  _llk_math_pack_sync_init_<kSync, kWide>();
  if (!with_bug) cfg_reg_rmw_tensix<ALU_ACC_CTRL_SFPU_Fp32_enabled_RMW>(1);
  _llk_math_eltwise_unary_sfpu_init_();
  fill_sections(tile_count, [](std::uint32_t slot) {
    _llk_math_eltwise_unary_sfpu_start_<kSync>(slot);
    TTI_SFPLOADI(p_sfpu::LREG0, kFromBfloat16, kTwo);
    for (std::uint32_t vector = 0; vector < kVectorsOfTile; ++vector) {
      TTI_SFPSTORE(p_sfpu::LREG0, kAsConfigured, kVectorStay, 0);  // REPORTED
      next_vector();
    }
    _llk_math_eltwise_unary_sfpu_done_();
  });
#endif
}
