// A power is computed in a loop. Only the core's branches lie between the last product and its
// store, and they leave no gap once the instruction FIFO has filled.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  static volatile std::uint32_t exponent = 3;
  copy_tiles_then([](std::uint32_t slot) {
    _llk_math_eltwise_unary_sfpu_start_<kSync>(slot);
    for (std::uint32_t vector = 0; vector < kVectorsOfTile; ++vector) {
      TT_SFPLOAD(p_sfpu::LREG0, kAsConfigured, kVectorStay, 2 * vector);
      TTI_SFPMOV(0, p_sfpu::LREG0, p_sfpu::LREG1, 0);
      for (std::uint32_t factor = 1; factor < exponent; ++factor) {
        TTI_SFPNOP;
        TTI_SFPMUL(p_sfpu::LREG0, p_sfpu::LREG1, p_sfpu::LCONST_0, p_sfpu::LREG0, 0);  // REPORTED
      }
      if (!with_bug) TTI_SFPNOP;
      TT_SFPSTORE(p_sfpu::LREG0, kAsConfigured, kVectorStay, 2 * vector);  // REPORTED
    }
    _llk_math_eltwise_unary_sfpu_done_();
  });
}
