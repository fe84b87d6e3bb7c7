// Combines two matrices element by element: by default A + B, or as the job defines.
#include "../stages.h"
#include "llk_math_eltwise_binary.h"
#include "llk_unpack_AB.h"

#ifndef OPERATION
#define OPERATION ELWADD
#define FIDELITY LoFi
#define BROADCAST NONE
#endif

enum Argument { kA, kB, kOutput, kTiles, kTilesOfB };

void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  _llk_unpack_AB_init_<BROADCAST>(DEFAULT_TENSOR_SHAPE);
  for (std::uint32_t tile = 0; tile < args[kTiles]; ++tile) {
    _llk_unpack_AB_<BROADCAST>(tile_address(args[kA], tile),
                               tile_address(args[kB], tile % args[kTilesOfB]));
  }
#elif defined(LLK_TRISC_MATH)
  start_math();
  constexpr MathFidelity kFidelity = MathFidelity::FIDELITY;
  _llk_math_eltwise_binary_init_<OPERATION, BROADCAST, kFidelity>(DEFAULT_TENSOR_SHAPE, false);
  fill_sections(args[kTiles], [](std::uint32_t slot) {
    _llk_math_eltwise_binary_<OPERATION, BROADCAST, kSync, kWide, kFidelity>(DEFAULT_TENSOR_SHAPE,
                                                                             slot);
  });
#elif defined(LLK_TRISC_PACK)
  start_pack();
  pack_tiles(args[kOutput], args[kTiles]);
#endif
}
