// Element-wise sums, differences and products on the matrix unit. A product adds to what its tile
// of DEST holds, which is zero in a new section.
#pragma once

#include "compute_kernel_api/common.h"
#include "llk_math_eltwise_binary.h"
#include "llk_unpack_A.h"
#include "llk_unpack_AB.h"

namespace ckernel {

namespace compute {

constexpr MathFidelity fidelity_of(EltwiseBinaryType type) {
  return type == ELWMUL ? kFidelity : LoFi;
}

template <EltwiseBinaryType kType, BroadcastType kBroadcast>
void start_binary(bool acc_to_dest = false) {
  if constexpr (kOnUnpack) {
    _llk_unpack_AB_init_<kBroadcast>();
  } else if constexpr (kOnMath) {
    _llk_math_eltwise_binary_init_<kType, kBroadcast, fidelity_of(kType)>(DEFAULT_TENSOR_SHAPE,
                                                                          acc_to_dest);
  }
}

// The init has chosen the operation. Row `b_row` of B takes the place of its first.
inline void run_binary(uint32_t a_cb, uint32_t b_cb, uint32_t a_index, uint32_t b_index,
                       uint32_t dst_index, uint32_t b_row = 0) {
  if constexpr (kOnUnpack) {
    uint32_t b_address = front_address(b_cb, b_index);
    if (b_row != 0) {
      const uint32_t format = l1_format(b_cb);
      LLK_ASSERT(b_row < TILE_R_DIM && !IS_BFP_FORMAT(format), "no such row, or a BFP tile");
      const uint32_t face_rows_before = b_row < FACE_R_DIM ? b_row : b_row + FACE_R_DIM;
      b_address += SCALE_DATUM_SIZE(format, face_rows_before * FACE_C_DIM) / kL1WordBytes;
    }
    _llk_unpack_AB_(front_address(a_cb, a_index), b_address);
  } else if constexpr (kOnMath) {
    _llk_math_eltwise_binary_<ELWADD, NONE, DST_SYNC_MODE, kWideDest>(DEFAULT_TENSOR_SHAPE,
                                                                      dst_index);
  }
}

}  // namespace compute

ALWI void binary_op_init_common(uint32_t a_cb, uint32_t b_cb, uint32_t out_cb) {
  compute_kernel_hw_startup(a_cb, b_cb, out_cb);
}

// The unpackers are set up whatever `full_init` says.
template <bool full_init, EltwiseBinaryType type>
ALWI void binary_tiles_init(uint32_t /*a_cb*/, uint32_t /*b_cb*/, bool acc_to_dest = false) {
  compute::start_binary<type, NONE>(acc_to_dest);
}

#define TENSIM_BINARY(name, type)                                                          \
  ALWI void name##_tiles_init(uint32_t a_cb, uint32_t b_cb, bool acc_to_dest = false) {    \
    binary_tiles_init<true, type>(a_cb, b_cb, acc_to_dest);                                \
  }                                                                                        \
  ALWI void name##_init(uint32_t a_cb, uint32_t b_cb, bool acc_to_dest = false) {          \
    name##_tiles_init(a_cb, b_cb, acc_to_dest);                                            \
  }                                                                                        \
  ALWI void name##_tiles(uint32_t a_cb, uint32_t b_cb, uint32_t a_index, uint32_t b_index, \
                         uint32_t dst_index) {                                             \
    compute::run_binary(a_cb, b_cb, a_index, b_index, dst_index);                          \
  }
TENSIM_BINARY(add, ELWADD)  // add_tiles_init or add_init, add_tiles
TENSIM_BINARY(sub, ELWSUB)  // sub_tiles_init or sub_init, sub_tiles
TENSIM_BINARY(mul, ELWMUL)  // mul_tiles_init or mul_init, mul_tiles
#undef TENSIM_BINARY

// The tile in DEST is the first operand (DEST_TO_SRCA) or the second, and the result replaces it.
// The buffer's tile goes through the other register, whose format must be the buffer's.
template <EltwiseBinaryType type = ELWADD,
          EltwiseBinaryReuseDestType reuse = EltwiseBinaryReuseDestType::NONE>
inline void binary_dest_reuse_tiles_init(uint32_t /*cb*/) {
  if constexpr (compute::kOnUnpack) {
    _llk_unpack_A_init_<NONE, true, reuse>();
  } else if constexpr (compute::kOnMath) {
    _llk_math_eltwise_binary_init_<type, NONE, compute::fidelity_of(type), reuse>(
        DEFAULT_TENSOR_SHAPE, false);
  }
}

template <EltwiseBinaryType type = ELWADD,
          EltwiseBinaryReuseDestType reuse = EltwiseBinaryReuseDestType::NONE>
inline void binary_dest_reuse_tiles(uint32_t cb, uint32_t tile_index, uint32_t dst_index) {
  using namespace compute;
  if constexpr (kOnUnpack) {
    _llk_unpack_A_(front_address(cb, tile_index));
  } else if constexpr (kOnMath) {
    _llk_math_eltwise_binary_<type, NONE, DST_SYNC_MODE, kWideDest, fidelity_of(type), reuse>(
        DEFAULT_TENSOR_SHAPE, dst_index);
  }
}

}  // namespace ckernel
