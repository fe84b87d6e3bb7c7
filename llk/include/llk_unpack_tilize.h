// Unpacks tiles out of a row-major matrix.
//
// Math and pack need `tilize` set, because on Blackhole a tile reaches DEST with its rows shuffled.
#pragma once

#include <cstdint>

#include "llk_unpack_common.h"

namespace ckernel {

// A row of the matrix is `ct_dim` tiles long.
inline void _llk_unpack_tilize_init_(std::uint32_t src_format, std::uint32_t dst_format,
                                     std::uint32_t ct_dim, std::uint32_t face_r_dim = FACE_R_DIM,
                                     bool narrow_tile = false,
                                     std::uint32_t num_faces = TILE_NUM_FACES) {
  using namespace unpacker;
  require_whole_tile(face_r_dim, num_faces);
  LLK_ASSERT(!narrow_tile && ct_dim > 0, "a row is one or more whole tiles");
  LLK_ASSERT(SCALE_DATUM_SIZE(src_format, 1) > 1, "only 16- and 32-bit formats");
  program_tilize(SCALE_DATUM_SIZE(src_format, ct_dim * TILE_C_DIM) / kL1WordBytes, ct_dim,
                 is_32bit_input(src_format, dst_format));
}

// Unpacks tile `tile_index` of the 32 rows that start at `base_address`.
inline void _llk_unpack_tilize_(std::uint32_t base_address, std::uint32_t tile_index,
                                std::uint32_t src_format, std::uint32_t dst_format,
                                std::uint32_t block_ct_dim = 0,
                                std::uint32_t face_r_dim = FACE_R_DIM,
                                std::uint32_t num_faces = TILE_NUM_FACES,
                                bool narrow_tile = false) {
  require_whole_tile(face_r_dim, num_faces);
  LLK_ASSERT(block_ct_dim == 0 && !narrow_tile, "the init call sets the length of a row");
  const std::uint32_t address =
      base_address + SCALE_DATUM_SIZE(src_format, tile_index * TILE_C_DIM) / kL1WordBytes;
  if (is_32bit_input(src_format, dst_format)) {
    unpacker::unpack_to_dest(address);
  } else {
    unpacker::unpack_to_sources(address, address);
  }
}

inline void _llk_unpack_tilize_uninit_(std::uint32_t /*dst_format*/,
                                       std::uint32_t num_faces = TILE_NUM_FACES,
                                       std::uint32_t face_r_dim = FACE_R_DIM) {
  require_whole_tile(face_r_dim, num_faces);
  unpacker::set_read_mode({});
}

}  // namespace ckernel
