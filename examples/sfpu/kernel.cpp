// Copies tiles into DEST, where the vector unit applies a leaky ReLU to them.
#include "../stages.h"
#include "ckernel_sfpu.h"

enum Argument { kInput, kOutput, kTiles, kSlope };

void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  unpack_tiles(args[kInput], args[kTiles]);
#elif defined(LLK_TRISC_MATH)
  start_math();
  _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>();
  _llk_math_eltwise_unary_sfpu_init_();
  fill_sections(args[kTiles], [slope = args[kSlope]](std::uint32_t slot) {
    copy_tile(slot);
    _llk_math_eltwise_unary_sfpu_params_(sfpu::_calculate_lrelu_<false>, slot, VectorMode::RC,
                                         sfpu::kVectorsOfFace, slope);
  });
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles(args[kOutput], args[kTiles]);
#endif
}
