// Two overlapping macros keep their sums in L16. That works while an instruction issues in every
// cycle. After any gap, the second sum lands before the first has been stored.
#include "../support/macros.h"

void run_kernel(const std::uint32_t* /*args*/) {
  program_increment(0, true);
  program_increment(1, with_bug);
  set_macro_options(kStoreCountsInstructions);
  copy_tiles_then([](std::uint32_t slot) {
    _llk_math_eltwise_unary_sfpu_start_<kSync>(slot);
    for (std::uint32_t vector = 0; vector < kVectorsOfTile; vector += 2) {
      increment_vector(0, 0);  // REPORTED
      increment_vector(1, 1);  // REPORTED
      TTI_SFPNOP;
      TTI_SFPNOP;
      TTI_SFPNOP;
      next_vector();
      next_vector();
    }
    _llk_math_eltwise_unary_sfpu_done_();
  });
}
