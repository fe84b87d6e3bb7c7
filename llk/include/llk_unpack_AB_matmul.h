// Unpacks one step along K of a block product: rt_dim tiles of A and ct_dim tiles of B.
//
// The matrix unit computes SrcB @ SrcA, so A goes to SrcB and B goes to SrcA. A tile from the
// shorter side of the block is held in its bank while the longer side streams through the other.
// Where unpacking is slow, two are held at once, which halves the number of tiles streamed.
#pragma once

#include <cstdint>

#include "llk_unpack_common.h"

namespace ckernel {

namespace unpacker {

inline Srcs streamed_source;
inline bool holds_pairs;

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

// The tiles along one side of a block.
struct TileLine {
  std::uint32_t address, step, count;
};

// Streams all of one line past each tile of the other, or past each pair.
template <Srcs kHeld>
TT_ALWAYS_INLINE void hold_and_stream(TileLine held, TileLine streamed) {
  LLK_ASSERT(streamed_source != kHeld, "not the block shape of the init call");
  const bool pairs = chip::kMatmulHoldsPairs && holds_pairs;
  TileStream::set_step(streamed.step);
  for (std::uint32_t tile = 0; tile < held.count; ++tile, held.address += held.step) {
    const bool awaits_partner = pairs && tile % 2 == 0 && tile + 1 < held.count;
    with_addresses(kHeld == SrcA ? held.address : streamed.address,
                   kHeld == SrcB ? held.address : streamed.address, [&] {
                     issue_instruction(fill_bank(kHeld));
                     if (awaits_partner) return;
                     TileStream::start_at(streamed.address);
                     ckernel_unpack_template::run(streamed.count, next_context == 0 ? 0 : ~0U);
                   });
  }
}

// A block of one tile needs no stream.
TT_ALWAYS_INLINE void unpack_factors(std::uint32_t address_a, std::uint32_t address_b) {
  with_addresses(address_b, address_a, [] {
    issue_instruction(fill_bank(SrcB));
    issue_instruction(fill_bank(SrcA));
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
  unpacker::holds_pairs = ct_dim > 1 && rt_dim > 1;
  unpacker::program_tile_stream(ct_dim >= rt_dim ? SrcA : SrcB);
}

// The tile indices are those of the step's first tiles; A has kt_dim tiles in a row. Tile sizes are
// in L1 words.
template <std::uint32_t kernel_broadcast_a = 0, std::uint32_t kernel_broadcast_b = 0>
TT_ALWAYS_INLINE void _llk_unpack_AB_matmul_(std::uint32_t base_address_a,
                                             std::uint32_t base_address_b,
                                             std::uint32_t tile_index_a, std::uint32_t tile_index_b,
                                             std::uint32_t tile_size_a, std::uint32_t tile_size_b,
                                             bool partial_face_a = false,
                                             bool partial_face_b = false, std::uint32_t ct_dim = 1,
                                             std::uint32_t rt_dim = 1, std::uint32_t kt_dim = 1) {
  using namespace unpacker;
  static_assert(kernel_broadcast_a == 0 && kernel_broadcast_b == 0, "not supported");
  LLK_ASSERT(!partial_face_a && !partial_face_b, "only 32x32 tiles");
  LLK_ASSERT(ct_dim > 0 && rt_dim > 0, "the block is empty");

  const TileLine a{base_address_a + tile_index_a * tile_size_a, tile_size_a * kt_dim, rt_dim};
  const TileLine b{base_address_b + tile_index_b * tile_size_b, tile_size_b, ct_dim};
  if (ct_dim == 1 && rt_dim == 1) {
    unpack_factors(a.address, b.address);
  } else if (ct_dim >= rt_dim) {
    hold_and_stream<SrcB>(a, b);
  } else {
    hold_and_stream<SrcA>(b, a);
  }
}

inline void _llk_unpack_AB_matmul_uninit_(std::uint32_t face_r_dim_a, std::uint32_t face_r_dim_b) {
  require_whole_tile(face_r_dim_a, TILE_NUM_FACES);
  require_whole_tile(face_r_dim_b, TILE_NUM_FACES);
  unpacker::set_read_mode({});
}

}  // namespace ckernel
