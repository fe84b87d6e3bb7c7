// The shape of a tile, as a grid of faces.
#pragma once

#include <cstdint>

#include "llk_assert.h"

namespace ckernel {

inline constexpr std::uint32_t FACE_R_DIM = 16, FACE_C_DIM = 16;
inline constexpr std::uint32_t TILE_R_DIM = 32, TILE_C_DIM = 32;
inline constexpr std::uint32_t TILE_NUM_FACES = 4;
inline constexpr std::uint32_t kFaceDatums = FACE_R_DIM * FACE_C_DIM;
inline constexpr std::uint32_t kTileDatums = TILE_R_DIM * TILE_C_DIM;
// The registers are one face wide, so they hold the faces of a tile one below the other.
inline constexpr std::uint32_t kTileRegisterRows = TILE_NUM_FACES * FACE_R_DIM;

struct TensorShape {
  std::uint8_t face_r_dim, face_c_dim, num_faces_r_dim, num_faces_c_dim;

  constexpr std::uint32_t total_num_faces() const { return num_faces_r_dim * num_faces_c_dim; }
  constexpr std::uint32_t total_row_dim() const { return num_faces_r_dim * face_r_dim; }
  constexpr std::uint32_t total_col_dim() const { return num_faces_c_dim * face_c_dim; }
  constexpr std::uint32_t total_tensor_size() const { return total_row_dim() * total_col_dim(); }
};

inline constexpr TensorShape DEFAULT_TENSOR_SHAPE = {FACE_R_DIM, FACE_C_DIM, 2, 2};

inline void require_whole_faces(std::uint32_t face_r_dim, std::uint32_t num_faces) {
  LLK_ASSERT(face_r_dim == FACE_R_DIM, "faces of fewer than 16 rows are not supported");
  LLK_ASSERT(num_faces == 1 || num_faces == 2 || num_faces == 4, "a tile has 1, 2 or 4 faces");
}

inline void require_whole_faces(const TensorShape& shape) {
  require_whole_faces(shape.face_r_dim, shape.total_num_faces());
  LLK_ASSERT(shape.face_c_dim == FACE_C_DIM, "a face has 16 columns");
  LLK_ASSERT(shape.num_faces_r_dim <= 2 && shape.num_faces_c_dim <= 2, "at most 2x2 faces");
}

inline void require_whole_tile(std::uint32_t face_r_dim, std::uint32_t num_faces) {
  LLK_ASSERT(face_r_dim == FACE_R_DIM && num_faces == TILE_NUM_FACES, "only 32x32 tiles");
}

}  // namespace ckernel
