// Unpacks the two operands of an element-wise operation, face by face.
#pragma once

#include <cstdint>

#include "llk_unpack_common.h"

namespace ckernel {

// `transpose` applies to A, and `broadcast` to B.
template <BroadcastType broadcast = NONE>
inline void _llk_unpack_AB_init_(const TensorShape& shape = DEFAULT_TENSOR_SHAPE,
                                 std::uint32_t transpose = 0) {
  using namespace unpacker;
  set_read_mode({.transpose_a = transpose != 0});
  program_faces(shape, faces_of(SrcA, face_order(shape, NONE, transpose != 0)),
                faces_of(SrcB, face_order(shape, broadcast)));
}

template <BroadcastType = NONE>
inline void _llk_unpack_AB_(std::uint32_t address_a, std::uint32_t address_b) {
  unpacker::unpack_to_sources(address_a, address_b);
}

inline void _llk_unpack_AB_uninit_(const TensorShape& shape_a, const TensorShape& shape_b) {
  require_whole_faces(shape_a);
  require_whole_faces(shape_b);
  unpacker::set_read_mode({});
}

}  // namespace ckernel
