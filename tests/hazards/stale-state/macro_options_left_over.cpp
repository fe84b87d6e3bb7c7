// Both kernels use SFPLOADMACRO. The first makes its delays count instructions. The second expects
// cycles, and its init leaves that option alone: its last store never comes.
#include "../support/macros.h"

void run_kernel(const std::uint32_t* /*args*/) {
  program_increment(0, false);
  if (is_first_kernel()) {
    set_macro_options(kStoreCountsInstructions);  // REPORTED
  } else if (!with_bug) {
    set_macro_options(0);
  }
  copy_tiles_then([](std::uint32_t slot) {
    _llk_math_eltwise_unary_sfpu_start_<kSync>(slot);
    for (std::uint32_t vector = 0; vector < kVectorsOfTile; ++vector) {
      increment_vector(0, 0);  // REPORTED
      if (is_first_kernel()) {
        for (int delay = 0; delay < 3; ++delay) TTI_SFPNOP;
      }
      TTI_STALLWAIT(p_stall::STALL_SFPU, p_stall::WAIT_SFPU);
      next_vector();
    }
    _llk_math_eltwise_unary_sfpu_done_();
  });
}
