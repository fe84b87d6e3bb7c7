// Unpacks one step along K of a block product: rt_dim tiles of A and ct_dim tiles of B.
//
// The matrix unit computes SrcB @ SrcA, so A goes to SrcB and B goes to SrcA. A tile from the
// shorter side of the block is held in its bank while the longer side streams through the other.
#pragma once

#include <cstdint>

#include "llk_unpack_common.h"

namespace ckernel {

namespace unpacker {

inline Srcs streamed_source;

// Programs the MOP to unpack a tile and then advance its context's address.
inline void program_tile_stream(Srcs source) {
  constexpr std::uint32_t kLength = TileStream::kAdvanceLength;
  streamed_source = source;
  load_replay_buf(0, kContexts * kLength, [source] {
    for (std::uint32_t context = 0; context < kContexts; ++context) {
      TileStream::advance(base_address_word(source, context));
    }
  });
  const std::uint32_t unpack = fill_bank(source);
  ckernel_unpack_template(true, false, unpack, 0, 0, 0, unpack, lltt::replay_insn(0, kLength),
                          lltt::replay_insn(kLength, kLength))
      .program();
}

// Unpacks one tile of the operand that is held, and `count` of the other.
TT_ALWAYS_INLINE void hold_and_stream(bool hold_a, std::uint32_t address_a, std::uint32_t address_b,
                                      std::uint32_t count) {
  with_addresses(address_b, address_a, [&] {
    issue_instruction(fill_bank(hold_a ? SrcB : SrcA));
    TileStream::start_at(hold_a ? address_b : address_a);
    ckernel_unpack_template::run(count, next_context == 0 ? 0 : ~0U);
  });
}

}  // namespace unpacker

// `transpose` applies to each tile of B.
template <std::uint32_t kernel_broadcast_a = 0, std::uint32_t kernel_broadcast_b = 0>
inline void _llk_unpack_AB_matmul_init_(std::uint32_t transpose = 0, std::uint32_t ct_dim = 1,
                                        std::uint32_t rt_dim = 1, std::uint32_t /*kt_dim*/ = 1,
                                        std::uint32_t face_r_dim_a = FACE_R_DIM,
                                        std::uint32_t face_r_dim_b = FACE_R_DIM,
                                        std::uint32_t num_faces_a = TILE_NUM_FACES,
                                        std::uint32_t num_faces_b = TILE_NUM_FACES,
                                        bool partial_face_a = false, bool partial_face_b = false) {
  static_assert(kernel_broadcast_a == 0 && kernel_broadcast_b == 0, "not supported");
  require_whole_tile(face_r_dim_a, num_faces_a);
  require_whole_tile(face_r_dim_b, num_faces_b);
  LLK_ASSERT(!partial_face_a && !partial_face_b, "only 32x32 tiles");
  unpacker::set_read_mode(
      {.datums_a = kTileDatums, .datums_b = kTileDatums, .transpose_a = transpose != 0});
  unpacker::program_tile_stream(ct_dim >= rt_dim ? SrcA : SrcB);
}

// The tile indices are those of the step's first tiles; A has kt_dim tiles in a row. Tile sizes are
// in L1 words.
template <std::uint32_t kernel_broadcast_a = 0, std::uint32_t kernel_broadcast_b = 0>
inline void _llk_unpack_AB_matmul_(std::uint32_t base_address_a, std::uint32_t base_address_b,
                                   std::uint32_t tile_index_a, std::uint32_t tile_index_b,
                                   std::uint32_t tile_size_a, std::uint32_t tile_size_b,
                                   bool partial_face_a = false, bool partial_face_b = false,
                                   std::uint32_t ct_dim = 1, std::uint32_t rt_dim = 1,
                                   std::uint32_t kt_dim = 1) {
  using namespace unpacker;
  static_assert(kernel_broadcast_a == 0 && kernel_broadcast_b == 0, "not supported");
  LLK_ASSERT(!partial_face_a && !partial_face_b, "only 32x32 tiles");
  LLK_ASSERT(ct_dim > 0 && rt_dim > 0, "the block is empty");
  const bool hold_a = ct_dim >= rt_dim;
  LLK_ASSERT(streamed_source == (hold_a ? SrcA : SrcB), "not the block shape of the init call");

  const std::uint32_t step_a = tile_size_a * kt_dim;
  std::uint32_t address_a = base_address_a + tile_index_a * tile_size_a;
  std::uint32_t address_b = base_address_b + tile_index_b * tile_size_b;
  TileStream::set_step(hold_a ? tile_size_b : step_a);
  for (std::uint32_t held = 0; held < (hold_a ? rt_dim : ct_dim); ++held) {
    hold_and_stream(hold_a, address_a, address_b, hold_a ? ct_dim : rt_dim);
    if (hold_a) {
      address_a += step_a;
    } else {
      address_b += tile_size_b;
    }
  }
}

inline void _llk_unpack_AB_matmul_uninit_(std::uint32_t face_r_dim_a, std::uint32_t face_r_dim_b) {
  require_whole_tile(face_r_dim_a, TILE_NUM_FACES);
  require_whole_tile(face_r_dim_b, TILE_NUM_FACES);
  unpacker::set_read_mode({});
}

}  // namespace ckernel
