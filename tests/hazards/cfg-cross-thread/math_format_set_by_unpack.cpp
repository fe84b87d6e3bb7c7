// Unpack goes on to BFP8 tiles, and changes the matrix unit's source format too. Math may still
// have tiles of the old format to copy.
#include "../support/pipeline.h"

constexpr std::uint32_t kBfp8 = to_underlying(DataFormat::Bfp8_b);

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  unpack_tiles(input, kSectionTiles);
  _llk_unpack_reconfig_data_format_srca_impl_<kWide>(kBfp8, kBfp8, 0);
  if (with_bug) cfg_reg_rmw_tensix<ALU_FORMAT_SPEC_REG0_SrcA_RMW>(kBfp8);  // REPORTED
  for (std::uint32_t tile = kSectionTiles; tile < tile_count; ++tile) {
    unpack_tile(L1_ADDRESS(extra) + tile * GET_L1_HEADERLESS_TILE_SIZE(kBfp8));
  }
#elif defined(LLK_TRISC_MATH)
  start_math();
  copy_tiles(kSectionTiles);
  if (!with_bug) _llk_math_reconfig_data_format_srca_<kWide>(kBfp8);
  copy_tiles(tile_count - kSectionTiles);
#endif
}
