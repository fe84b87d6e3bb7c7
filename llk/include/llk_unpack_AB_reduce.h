// Unpacks a tile to be reduced (A) and its scaler (B), whose values are the first row of each face.
#pragma once

#include <cstdint>

#include "llk_unpack_common.h"

namespace ckernel {

template <PoolType, ReduceDim dim, bool enforce_fp32_accumulation = false>
inline void _llk_unpack_AB_reduce_init_(const TensorShape& shape = DEFAULT_TENSOR_SHAPE) {
  using namespace unpacker;
  // The matrix unit can only pool down columns. Further rows of the scaler would weight only
  // scratch.
  set_read_mode({.datums_b = FACE_C_DIM, .transpose_a = dim == REDUCE_ROW});
  const FaceOrder order = face_order(shape, NONE);
  program_faces(shape, faces_of(SrcA, order), faces_of(SrcB, order));
}

template <PoolType, ReduceDim>
inline void _llk_unpack_AB_reduce_(std::uint32_t address, std::uint32_t scaler_address) {
  unpacker::unpack_to_sources(address, scaler_address);
}

}  // namespace ckernel
