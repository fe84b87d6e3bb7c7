// Reduces tiles to their first column (REDUCE_ROW), first row or first value, on the matrix unit.
// Each value is multiplied by a scaler, which fills the first row of each face of another tile.
#pragma once

#include "compute_kernel_api/common.h"
#include "llk_math_reduce.h"
#include "llk_unpack_AB_reduce.h"

// A kernel that defines these two may leave the template arguments out.
#if defined(REDUCE_OP) && defined(REDUCE_DIM)
#define TENSIM_REDUCTION PoolType type = REDUCE_OP, ReduceDim dim = REDUCE_DIM
#else
#define TENSIM_REDUCTION PoolType type, ReduceDim dim
#endif

namespace ckernel {

// Until reduce_uninit, the packer writes zeros in place of all but the results.
template <TENSIM_REDUCTION, bool enforce_fp32_accumulation = false>
inline void reduce_init(uint32_t /*in_cb*/, uint32_t /*scaler_cb*/, uint32_t /*out_cb*/) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    _llk_unpack_AB_reduce_init_<type, dim>();
  } else if constexpr (kOnMath) {
    _llk_math_reduce_init_<type, dim, kWideDest, kFidelity, enforce_fp32_accumulation>();
  } else {
    _llk_pack_reduce_mask_config_<false, dim>();
  }
}

// Combines the result with those of earlier calls for the same tile of DEST.
template <TENSIM_REDUCTION, bool enforce_fp32_accumulation = false>
inline void reduce_tile(uint32_t in_cb, uint32_t scaler_cb, uint32_t tile_index,
                        uint32_t scaler_index, uint32_t dst_index) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    _llk_unpack_AB_reduce_<type, dim>(front_address(in_cb, tile_index),
                                      front_address(scaler_cb, scaler_index));
  } else if constexpr (kOnMath) {
    _llk_math_reduce_<type, dim, kWideDest, kFidelity>(dst_index);
  }
}

template <bool enforce_fp32_accumulation = false>
ALWI void reduce_uninit(uint32_t /*in_cb*/ = 0) {
  if constexpr (compute::kOnPack) _llk_pack_reduce_mask_clear_();
}

}  // namespace ckernel

#undef TENSIM_REDUCTION
