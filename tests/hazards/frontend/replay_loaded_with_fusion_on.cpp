// The replay buffer is loaded from inline instructions for each tile. From the second pass on, the
// core can fuse them.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kDisableFusion = 1 << 18, kLength = 4, kNegate = 1;
  if (with_bug) asm volatile(".insn i SYSTEM, 3, zero, %0, 0x7C0" : : "r"(kDisableFusion));  // csrc
  copy_tiles_then([](std::uint32_t slot) {
    _llk_math_eltwise_unary_sfpu_start_<kSync>(slot);
    lltt::record(0, kLength);  // REPORTED
    TTI_SFPLOAD(p_sfpu::LREG0, kAsConfigured, kVectorStay, 0);
    TTI_SFPMOV(0, p_sfpu::LREG0, p_sfpu::LREG0, kNegate);
    TTI_SFPSTORE(p_sfpu::LREG0, kAsConfigured, kVectorStay, 0);
    next_vector();
    for (std::uint32_t vector = 0; vector < kVectorsOfTile; ++vector) lltt::replay(0, kLength);
    _llk_math_eltwise_unary_sfpu_done_();
  });
}
