// Operations that repeat B's first row (ROW), first column (COL) or first value (SCALAR).
#pragma once

#include "compute_kernel_api/eltwise_binary.h"
#include "compute_kernel_api/tile_move_copy.h"

namespace ckernel {

template <EltwiseBinaryType type, BroadcastType broadcast>
ALWI void init_bcast(uint32_t a_cb, uint32_t b_cb, uint32_t out_cb) {
  compute_kernel_hw_startup(a_cb, b_cb, out_cb);
  compute::start_binary<type, broadcast>();
}

// With ROW, `b_row` chooses the row that is repeated.
template <EltwiseBinaryType type, BroadcastType broadcast>
ALWI void any_tiles_bcast(uint32_t a_cb, uint32_t b_cb, uint32_t a_index, uint32_t b_index,
                          uint32_t dst_index, uint32_t b_row = 0) {
  compute::run_binary(a_cb, b_cb, a_index, b_index, dst_index, broadcast == ROW ? b_row : 0);
}

#define TENSIM_BROADCAST_FORM(name, type, form, broadcast)                                        \
  ALWI void name##_bcast_##form##_init_short(uint32_t /*a_cb*/, uint32_t /*b_cb*/) {              \
    compute::start_binary<type, broadcast>();                                                     \
  }                                                                                               \
  ALWI void name##_tiles_bcast_##form(uint32_t a_cb, uint32_t b_cb, uint32_t a_index,             \
                                      uint32_t b_index, uint32_t dst_index, uint32_t b_row = 0) { \
    any_tiles_bcast<type, broadcast>(a_cb, b_cb, a_index, b_index, dst_index, b_row);             \
  }

// For add: add_tiles_bcast<broadcast>; add_tiles_bcast_rows, _cols and _scalar; and their inits,
// add_bcast_rows_init_short and so on. That of the scalar form has a second name.
#define TENSIM_BROADCAST(name, type)                                                             \
  TENSIM_BROADCAST_FORM(name, type, rows, ROW)                                                   \
  TENSIM_BROADCAST_FORM(name, type, cols, COL)                                                   \
  TENSIM_BROADCAST_FORM(name, type, scalar, SCALAR)                                              \
  ALWI void name##_tiles_bcast_scalar_init_short(uint32_t a_cb, uint32_t b_cb) {                 \
    name##_bcast_scalar_init_short(a_cb, b_cb);                                                  \
  }                                                                                              \
  template <BroadcastType broadcast>                                                             \
  ALWI void name##_tiles_bcast(uint32_t a_cb, uint32_t b_cb, uint32_t a_index, uint32_t b_index, \
                               uint32_t dst_index, uint32_t b_row = 0) {                         \
    any_tiles_bcast<type, broadcast>(a_cb, b_cb, a_index, b_index, dst_index, b_row);            \
  }
TENSIM_BROADCAST(add, ELWADD)
TENSIM_BROADCAST(sub, ELWSUB)
TENSIM_BROADCAST(mul, ELWMUL)
#undef TENSIM_BROADCAST
#undef TENSIM_BROADCAST_FORM

// Copies a tile into DEST, broadcast. It goes through SrcB, and so cannot keep 32 bits.
template <BroadcastType broadcast>
inline void unary_bcast_init(uint32_t in_cb, uint32_t out_cb) {
  compute_kernel_hw_startup(in_cb, out_cb);
  if constexpr (broadcast == NONE) {
    copy_tile_init(in_cb);
  } else if constexpr (compute::kOnUnpack) {
    LLK_ASSERT(!compute::bypasses_sources(in_cb), "32-bit data cannot be broadcast");
    _llk_unpack_A_init_<broadcast>();
  } else if constexpr (compute::kOnMath) {
    _llk_math_eltwise_unary_datacopy_init_<B2D, compute::kWideDest, broadcast>();
  }
}

template <BroadcastType>
ALWI void unary_bcast(uint32_t in_cb, uint32_t tile_index, uint32_t dst_index) {
  copy_tile(in_cb, tile_index, dst_index);
}

template <BroadcastType>
ALWI void unary_bcast_uninit(uint32_t /*in_cb*/) {}

}  // namespace ckernel
