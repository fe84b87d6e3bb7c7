// Takes 16 tiles through DEST, again and again. OPERATION says what happens to them there.
#include "ckernel_sfpu.h"
#include "examples/stages.h"
#include "llk_math_eltwise_binary.h"
#include "llk_math_reduce.h"
#include "llk_unpack_AB.h"
#include "llk_unpack_AB_reduce.h"

#ifndef OPERATION
#define OPERATION copy
#endif

namespace {

enum Argument { kA, kB, kOutput, kPasses };
enum class Operation { copy, untilize, add, reduce, vector };

constexpr Operation kOperation = Operation::OPERATION;
constexpr std::uint32_t kTiles = 16;

#if defined(LLK_TRISC_UNPACK)

// A copy frees a bank of SrcB too. On Wormhole, ttsim refuses the instruction with which
// _llk_unpack_A_ supplies an empty one, so a real one comes instead.
#ifdef ARCH_WORMHOLE
constexpr bool kUnpacksBoth = kOperation != Operation::reduce;
#else
constexpr bool kUnpacksBoth = kOperation == Operation::add;
#endif

void run_thread(const std::uint32_t* args, std::uint32_t tiles) {
  start_unpack();
  if constexpr (kUnpacksBoth) {
    _llk_unpack_AB_init_<NONE>(DEFAULT_TENSOR_SHAPE);
  } else if constexpr (kOperation == Operation::reduce) {
    _llk_unpack_AB_reduce_init_<PoolType::SUM, REDUCE_ROW>(DEFAULT_TENSOR_SHAPE);
  } else {
    init_unpack_tile();
  }
  for (std::uint32_t tile = 0; tile < tiles; ++tile) {
    const std::uint32_t a = tile_address(args[kA], tile % kTiles);
    const std::uint32_t b = tile_address(args[kB], tile % kTiles);
    if constexpr (kUnpacksBoth) {
      _llk_unpack_AB_<NONE>(a, b);
    } else if constexpr (kOperation == Operation::reduce) {
      _llk_unpack_AB_reduce_<PoolType::SUM, REDUCE_ROW>(a, b);
    } else {
      unpack_tile(a);
    }
  }
}

#elif defined(LLK_TRISC_MATH)

// Iterates x = 1 - x * x, which stays within 1.
void iterate_on_face() {
  constexpr std::uint32_t kValue = p_sfpu::LREG0, kNegated = p_sfpu::LREG1, kNegate = 1;
  sfpu::transform(sfpu::kVectorsOfFace, [] {
#pragma GCC unroll 8
    for (int turn = 0; turn < 8; ++turn) {
      TTI_SFPMOV(0, kValue, kNegated, kNegate);
      TTI_SFPMAD(kValue, kNegated, p_sfpu::LCONST_1, kValue, 0);
      TTI_SFPNOP;
    }
  });
}

void run_thread(const std::uint32_t* /*args*/, std::uint32_t tiles) {
  using enum MathFidelity;
  start_math();
  if constexpr (kOperation == Operation::add) {
    _llk_math_eltwise_binary_init_<ELWADD, NONE, LoFi>(DEFAULT_TENSOR_SHAPE, false);
    fill_sections(tiles, [](std::uint32_t slot) {
      _llk_math_eltwise_binary_<ELWADD, NONE, kSync, kWide, LoFi>(DEFAULT_TENSOR_SHAPE, slot);
    });
  } else if constexpr (kOperation == Operation::reduce) {
    _llk_math_reduce_init_<PoolType::SUM, REDUCE_ROW, kWide, HiFi4>();
    fill_sections(tiles, [](std::uint32_t slot) {
      _llk_math_reduce_<PoolType::SUM, REDUCE_ROW, kWide, HiFi4>(slot, DEFAULT_TENSOR_SHAPE);
    });
  } else if constexpr (kOperation == Operation::vector) {
    _llk_math_eltwise_unary_datacopy_init_<A2D, kWide>();
    _llk_math_eltwise_unary_sfpu_init_();
    fill_sections(tiles, [](std::uint32_t slot) {
      copy_tile(slot);
      _llk_math_eltwise_unary_sfpu_params_(iterate_on_face, slot, VectorMode::RC);
    });
  } else {
    if constexpr (kOperation == Operation::untilize) _llk_math_reconfig_remap_(true);
    copy_tiles(tiles);
  }
}

#elif defined(LLK_TRISC_PACK)

void run_thread(const std::uint32_t* args, std::uint32_t tiles) {
  constexpr std::uint32_t kColumnTiles = 4;
  const std::uint32_t output = args[kOutput];
  start_pack();
  if constexpr (kOperation == Operation::untilize) {
    _llk_pack_untilize_init_<kSectionTiles, kColumnTiles>(kFormat, kFormat);
    drain_sections(tiles, [output](std::uint32_t first) {
      const std::uint32_t column = first % kColumnTiles;
      const std::uint32_t datum = (first % kTiles - column) * kTileDatums + column * TILE_C_DIM;
      _llk_pack_untilize_<kSectionTiles, kColumnTiles>(
          L1_ADDRESS(output + SCALE_DATUM_SIZE(kFormat, datum)), kFormat);
    });
  } else {
    if constexpr (kOperation == Operation::reduce)
      _llk_pack_reduce_mask_config_<false, REDUCE_ROW>();
    _llk_pack_init_(kFormat);
    drain_sections(tiles, [output](std::uint32_t first) {
      for (std::uint32_t slot = 0; slot < kSectionTiles; ++slot)
        _llk_pack_<kSync, kWide>(slot, tile_address(output, first % kTiles + slot));
    });
  }
}

#endif

}  // namespace

void run_kernel(const std::uint32_t* args) { run_thread(args, args[kPasses] * kTiles); }
