// Copying a tile from a circular buffer into DEST.
#pragma once

#include "compute_kernel_api/common.h"
#include "llk_math_eltwise_unary_datacopy.h"
#include "llk_unpack_A.h"

namespace ckernel {

namespace compute {

inline math::CopyMethod copy_method(uint32_t cb) {
  const uint32_t format = l1_format(cb);
  const bool converts = kWideDest && (IS_A_FORMAT(format) || IS_8BIT_FORMAT(format));
  return converts ? math::CopyMethod::kAddition : math::CopyMethod::kExactMove;
}

// The format by which the library's functions tell whether a tile bypasses SrcA.
inline uint32_t route_of(uint32_t cb) {
  return to_underlying(bypasses_sources(cb) ? DataFormat::Float32 : DataFormat::Float16_b);
}

// Math's share of copying, transposing and tilizing.
inline void receive_tile(uint32_t cb, uint32_t dst_index) {
  const uint32_t route = route_of(cb);
  _llk_math_eltwise_unary_datacopy_<A2D, DST_SYNC_MODE, kWideDest, NONE, UnpackToDestEn>(
      dst_index, route, route);
}

}  // namespace compute

// `transpose` swaps the upper right and lower left faces, and `transpose_within_faces` does the
// rest.
[[gnu::noinline]] inline void copy_tile_to_dst_init_short(uint32_t cb, uint32_t transpose = 0,
                                                          uint32_t transpose_within_faces = 0) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    const uint32_t route = route_of(cb);
    _llk_unpack_A_init_<NONE, false, EltwiseBinaryReuseDestType::NONE, UnpackToDestEn>(
        transpose, transpose_within_faces, FACE_R_DIM, TILE_NUM_FACES, route, route);
  } else if constexpr (kOnMath) {
    math::program_copy(copy_method(cb), NONE, TILE_NUM_FACES, false);
  }
}

ALWI void copy_tile_init(uint32_t cb) { copy_tile_to_dst_init_short(cb); }
ALWI void copy_init(uint32_t cb) { copy_tile_init(cb); }

ALWI void copy_tile_to_dst_init_short_with_dt(uint32_t old_cb, uint32_t new_cb,
                                              uint32_t transpose = 0) {
  reconfig_data_format_srca(old_cb, new_cb);
  copy_tile_to_dst_init_short(new_cb, transpose);
}

inline void copy_tile(uint32_t cb, uint32_t tile_index, uint32_t dst_index) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    const uint32_t route = route_of(cb);
    _llk_unpack_A_<NONE, false, EltwiseBinaryReuseDestType::NONE, UnpackToDestEn>(
        front_address(cb, tile_index), route, route);
  } else if constexpr (kOnMath) {
    receive_tile(cb, dst_index);
  }
}

inline void copy_block_matmul_partials(uint32_t cb, uint32_t first_tile_index,
                                       uint32_t first_dst_index, uint32_t tiles) {
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    copy_tile(cb, first_tile_index + tile, first_dst_index + tile);
  }
}

}  // namespace ckernel
