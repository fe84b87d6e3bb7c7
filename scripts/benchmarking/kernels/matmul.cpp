// Multiplies two matrices of 4x4 tiles, again and again.
#include "llk_math_matmul.h"
#include "llk_pack.h"
#include "llk_unpack_AB_matmul.h"

#ifndef FORMAT
#define FORMAT Float16_b
#define FIDELITY HiFi4
#define FP32_DEST false
#endif

namespace {

enum Argument { kA, kB, kOutput, kPasses };

constexpr std::uint32_t kSide = 4;
constexpr std::uint32_t kFormat = to_underlying(DataFormat::FORMAT);

}  // namespace

void run_kernel(const std::uint32_t* args) {
  const std::uint32_t rows = args[kPasses] * kSide;
#if defined(LLK_TRISC_UNPACK)
  constexpr std::uint32_t kTileSize = GET_L1_HEADERLESS_TILE_SIZE(kFormat);
  _llk_unpack_hw_configure_<FP32_DEST>(kFormat, kFormat, kFormat, kFormat);
  _llk_unpack_AB_matmul_init_(false, kSide, 1, kSide);
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t step = 0; step < kSide; ++step) {
      _llk_unpack_AB_matmul_(L1_ADDRESS(args[kA]), L1_ADDRESS(args[kB]), row % kSide * kSide + step,
                             step * kSide, kTileSize, kTileSize, false, false, kSide, 1, kSide);
    }
  }
#elif defined(LLK_TRISC_MATH)
  constexpr MathFidelity kFidelity = MathFidelity::FIDELITY;
  _llk_math_pack_sync_init_<SyncHalf, FP32_DEST>();
  _llk_math_hw_configure_<FP32_DEST>(kFormat, kFormat);
  _llk_math_matmul_init_<kFidelity>(32, 32, 32, 32, false, false, kSide, 1);
  for (std::uint32_t row = 0; row < rows; ++row) {
    _llk_math_wait_for_dest_available_<SyncHalf>();
    for (std::uint32_t step = 0; step < kSide; ++step) _llk_math_matmul_<kFidelity>(0, kSide, 1);
    _llk_math_dest_section_done_<SyncHalf, FP32_DEST>();
  }
#elif defined(LLK_TRISC_PACK)
  constexpr std::uint32_t kResult = FP32_DEST ? to_underlying(DataFormat::Float32) : kFormat;
  _llk_pack_hw_configure_<FP32_DEST>(kResult, kResult);
  _llk_pack_init_(kResult);
  _llk_pack_dest_init_<SyncHalf, FP32_DEST>();
  for (std::uint32_t row = 0; row < rows; ++row) {
    _llk_packer_wait_for_math_done_();
    for (std::uint32_t column = 0; column < kSide; ++column) {
      const std::uint32_t tile = row % kSide * kSide + column;
      _llk_pack_<SyncHalf, FP32_DEST>(
          column, L1_ADDRESS(args[kOutput]) + tile * GET_L1_HEADERLESS_TILE_SIZE(kResult));
    }
    _llk_pack_dest_section_done_<SyncHalf, FP32_DEST>();
  }
#endif
}
