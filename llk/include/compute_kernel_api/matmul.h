// Matrix products, which add to what DEST holds. A goes through SrcB and B through SrcA, so the
// reconfig_ functions take B's buffer first. `transpose` applies to each tile of B.
#pragma once

#include "compute_kernel_api/common.h"
#include "llk_math_matmul.h"
#include "llk_unpack_AB_matmul.h"

namespace ckernel {

// The result is a block of rt_dim rows and ct_dim columns of tiles, and a row of A has kt_dim.
inline void mm_block_init_short(uint32_t /*a_cb*/, uint32_t /*b_cb*/, uint32_t transpose = 0,
                                uint32_t ct_dim = 1, uint32_t rt_dim = 1, uint32_t kt_dim = 1) {
  if constexpr (compute::kOnUnpack) {
    _llk_unpack_AB_matmul_init_(transpose, ct_dim, rt_dim, kt_dim);
  } else if constexpr (compute::kOnMath) {
    _llk_math_matmul_init_<compute::kFidelity>(TILE_R_DIM, TILE_C_DIM, TILE_R_DIM, TILE_C_DIM,
                                               false, transpose, ct_dim, rt_dim);
  }
}

ALWI void mm_block_init(uint32_t a_cb, uint32_t b_cb, uint32_t out_cb, uint32_t transpose = 0,
                        uint32_t ct_dim = 1, uint32_t rt_dim = 1, uint32_t kt_dim = 1) {
  compute_kernel_hw_startup<SrcOrder::Reverse>(a_cb, b_cb, out_cb);
  mm_block_init_short(a_cb, b_cb, transpose, ct_dim, rt_dim, kt_dim);
}

ALWI void mm_block_init_short_with_dt(uint32_t a_cb, uint32_t b_cb, uint32_t old_srca_cb,
                                      uint32_t transpose = 0, uint32_t ct_dim = 1,
                                      uint32_t rt_dim = 1, uint32_t kt_dim = 1) {
  reconfig_data_format_srca(old_srca_cb, b_cb);
  mm_block_init_short(a_cb, b_cb, transpose, ct_dim, rt_dim, kt_dim);
}

// One step along K: a column of rt_dim tiles of A times a row of ct_dim tiles of B.
ALWI void matmul_block(uint32_t a_cb, uint32_t b_cb, uint32_t a_index, uint32_t b_index,
                       uint32_t dst_index, uint32_t /*transpose*/, uint32_t ct_dim, uint32_t rt_dim,
                       uint32_t kt_dim) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    _llk_unpack_AB_matmul_(front_address(a_cb), front_address(b_cb), a_index, b_index,
                           page_words(a_cb), page_words(b_cb), false, false, ct_dim, rt_dim,
                           kt_dim);
  } else if constexpr (kOnMath) {
    _llk_math_matmul_<kFidelity>(dst_index, ct_dim, rt_dim);
  }
}

ALWI void mm_init(uint32_t a_cb, uint32_t b_cb, uint32_t out_cb, uint32_t transpose = 0) {
  mm_block_init(a_cb, b_cb, out_cb, transpose);
}

ALWI void mm_init_short(uint32_t a_cb, uint32_t b_cb, uint32_t transpose = 0) {
  mm_block_init_short(a_cb, b_cb, transpose);
}

ALWI void mm_init_short_with_dt(uint32_t a_cb, uint32_t b_cb, uint32_t old_srca_cb,
                                uint32_t transpose = 0) {
  mm_block_init_short_with_dt(a_cb, b_cb, old_srca_cb, transpose);
}

ALWI void matmul_tiles(uint32_t a_cb, uint32_t b_cb, uint32_t a_index, uint32_t b_index,
                       uint32_t dst_index, uint32_t transpose = 0) {
  matmul_block(a_cb, b_cb, a_index, b_index, dst_index, transpose, 1, 1, 1);
}

// The newer names of the short inits.
ALWI void matmul_init(uint32_t a_cb, uint32_t b_cb, uint32_t transpose = 0) {
  mm_init_short(a_cb, b_cb, transpose);
}

ALWI void matmul_block_init(uint32_t a_cb, uint32_t b_cb, uint32_t transpose = 0,
                            uint32_t ct_dim = 1, uint32_t rt_dim = 1, uint32_t kt_dim = 1) {
  mm_block_init_short(a_cb, b_cb, transpose, ct_dim, rt_dim, kt_dim);
}

}  // namespace ckernel
