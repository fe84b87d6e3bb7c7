// Reduces each row of a matrix to its sum, or to its maximum if the job defines MAXIMUM.
#include "../stages.h"
#include "llk_math_reduce.h"
#include "llk_unpack_AB_reduce.h"

#ifdef MAXIMUM
constexpr PoolType kPool = PoolType::MAX;
#else
constexpr PoolType kPool = PoolType::SUM;
#endif

enum Argument { kInput, kScaler, kOutput, kInputTiles, kOutputTiles };

void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  _llk_unpack_AB_reduce_init_<kPool, REDUCE_ROW>(DEFAULT_TENSOR_SHAPE);
  for (std::uint32_t tile = 0; tile < args[kInputTiles]; ++tile) {
    _llk_unpack_AB_reduce_<kPool, REDUCE_ROW>(tile_address(args[kInput], tile),
                                              tile_address(args[kScaler], 0));
  }
#elif defined(LLK_TRISC_MATH)
  start_math();
  _llk_math_reduce_init_<kPool, REDUCE_ROW, kWide, MathFidelity::HiFi4>();
  const std::uint32_t column_tiles = args[kInputTiles] / args[kOutputTiles];
  fill_sections(args[kOutputTiles], [column_tiles](std::uint32_t slot) {
    for (std::uint32_t tile = 0; tile < column_tiles; ++tile) {
      _llk_math_reduce_<kPool, REDUCE_ROW, kWide, MathFidelity::HiFi4>(slot, DEFAULT_TENSOR_SHAPE);
    }
  });
#elif defined(LLK_TRISC_PACK)
  start_pack();
  _llk_pack_reduce_mask_config_<false, REDUCE_ROW>();
  pack_tiles(args[kOutput], args[kOutputTiles]);
#endif
}
