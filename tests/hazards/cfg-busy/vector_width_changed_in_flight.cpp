// Math prepares for a 32-bit operation. It waits for the matrix unit, but the vector unit reads
// that bit, and its last store may be in flight.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kNegate = 1;
  start_math();
  _llk_math_eltwise_unary_sfpu_init_();
  _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>();
  _llk_math_wait_for_dest_available_<kSync>();
  for (std::uint32_t slot = 0; slot < tile_count; ++slot) copy_tile(slot);
  _llk_math_eltwise_unary_sfpu_start_<kSync>(0);
  for (std::uint32_t vector = 0; vector < tile_count * kVectorsOfTile; ++vector) {
    TT_SFPLOAD(p_sfpu::LREG0, kAsConfigured, kVectorStay, 2 * vector);
    TTI_SFPMOV(0, p_sfpu::LREG0, p_sfpu::LREG0, kNegate);
    TT_SFPSTORE(p_sfpu::LREG0, kAsConfigured, kVectorStay, 2 * vector);  // REPORTED
  }
  TT_STALLWAIT(p_stall::STALL_CFG, with_bug ? p_stall::MATH : p_stall::MATH | p_stall::WAIT_SFPU);
  cfg_reg_rmw_tensix<ALU_ACC_CTRL_SFPU_Fp32_enabled_RMW>(1);  // REPORTED
  _llk_math_eltwise_unary_sfpu_done_();
  _llk_math_dest_section_done_<kSync, kWide>();
}
