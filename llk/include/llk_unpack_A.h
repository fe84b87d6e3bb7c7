// Unpacks one operand, face by face. Each face comes with a bank of zeros in the other register.
#pragma once

#include <cstdint>

#include "llk_unpack_common.h"

namespace ckernel {

// The tile goes to SrcA, unless it is to be broadcast or combined with DEST: then it goes to SrcB,
// or, if DEST itself is to be moved to SrcB, to SrcA after all. With `unpack_to_dest`, 32-bit data
// goes straight to DEST.
template <BroadcastType broadcast = NONE, bool acc_to_dest = false,
          EltwiseBinaryReuseDestType reuse = EltwiseBinaryReuseDestType::NONE,
          bool unpack_to_dest = false>
inline void _llk_unpack_A_init_(std::uint32_t transpose_of_faces = 0,
                                std::uint32_t transpose_within_faces = 0,
                                std::uint32_t face_r_dim = FACE_R_DIM,
                                std::uint32_t num_faces = TILE_NUM_FACES,
                                std::uint32_t src_format = 0, std::uint32_t dst_format = 0) {
  using namespace unpacker;
  using Reuse = EltwiseBinaryReuseDestType;
  static_assert(broadcast == NONE || reuse != Reuse::DEST_TO_SRCB, "only SrcB is broadcast");
  static_assert(!unpack_to_dest || (!acc_to_dest && reuse == Reuse::NONE),
                "unpacking to DEST overwrites it");
  constexpr bool kToSrcB =
      broadcast != NONE || reuse == Reuse::DEST_TO_SRCA || (acc_to_dest && reuse == Reuse::NONE);
  const bool to_dest = unpack_to_dest && is_32bit_input(src_format, dst_format);
  require_whole_faces(face_r_dim, num_faces);
  LLK_ASSERT(!(kToSrcB && to_dest), "32-bit data cannot be broadcast");
  LLK_ASSERT(!(kToSrcB && transpose_of_faces), "only SrcA and DEST take transposed faces");
  LLK_ASSERT(!((kToSrcB || to_dest) && transpose_within_faces), "only SrcA transposes a face");

  TensorShape shape = DEFAULT_TENSOR_SHAPE;
  if (num_faces < 4) shape.num_faces_r_dim = 1;
  if (num_faces < 2) shape.num_faces_c_dim = 1;
  const FaceOrder order = face_order(shape, broadcast, transpose_of_faces != 0);
  set_read_mode({.transpose_a = transpose_within_faces != 0});
  if (to_dest) {
    program_faces(shape, {fill_dest_face(order.step), order.lower_left}, {TT_OP_NOP});
  } else if (kToSrcB) {
    program_faces(shape, {zero_bank(SrcA)}, faces_of(SrcB, order));
  } else {
    program_faces(shape, faces_of(SrcA, order), {zero_bank(SrcB)});
  }
}

template <BroadcastType = NONE, bool acc_to_dest = false,
          EltwiseBinaryReuseDestType = EltwiseBinaryReuseDestType::NONE,
          bool unpack_to_dest = false>
inline void _llk_unpack_A_(std::uint32_t address, std::uint32_t src_format = 0,
                           std::uint32_t dst_format = 0) {
  if (unpack_to_dest && is_32bit_input(src_format, dst_format)) {
    unpacker::unpack_to_dest(address);
  } else {
    unpacker::unpack_to_sources(address, address);
  }
}

template <BroadcastType = NONE>
inline void _llk_unpack_A_uninit_(std::uint32_t face_r_dim) {
  require_whole_faces(face_r_dim, TILE_NUM_FACES);
  unpacker::set_read_mode({});
}

}  // namespace ckernel
