// The stages that several examples share. matmul/kernel.cpp shows a kernel that stands alone.
#pragma once

#include <cstdint>

#include "llk_math_eltwise_unary_datacopy.h"
#include "llk_pack.h"
#include "llk_unpack_A.h"
#include "profiler.h"

// The job's FLOAT32 chooses 32-bit data, which bypasses SrcA on its way to 32-bit DEST.
#ifdef FLOAT32
inline constexpr bool kWide = true;
#else
inline constexpr bool kWide = false;
#endif
inline constexpr std::uint32_t kFormat =
    to_underlying(kWide ? DataFormat::Float32 : DataFormat::Float16_b);

// Math fills one half of DEST with this many tiles while pack drains the other.
inline constexpr DstSync kSync = DstSync::SyncHalf;
inline constexpr std::uint32_t kSectionTiles = 2;

constexpr std::uint32_t tile_address(std::uint32_t buffer, std::uint32_t tile) {
  return L1_ADDRESS(buffer) + tile * GET_L1_HEADERLESS_TILE_SIZE(kFormat);
}

inline void start_unpack() { _llk_unpack_hw_configure_<kWide>(kFormat, kFormat, kFormat, kFormat); }

inline void start_math() {
  _llk_math_pack_sync_init_<kSync, kWide>();
  _llk_math_hw_configure_<kWide>(kFormat, kFormat);
}

inline void start_pack() {
  _llk_pack_hw_configure_<kWide>(kFormat, kFormat);
  _llk_pack_dest_init_<kSync, kWide>();
}

inline void init_unpack_tile() {
  _llk_unpack_A_init_<NONE, false, EltwiseBinaryReuseDestType::NONE, kWide>(
      0, 0, FACE_R_DIM, TILE_NUM_FACES, kFormat, kFormat);
}

inline void unpack_tile(std::uint32_t address) {
  _llk_unpack_A_<NONE, false, EltwiseBinaryReuseDestType::NONE, kWide>(address, kFormat, kFormat);
}

inline void unpack_tiles(std::uint32_t buffer, std::uint32_t tiles) {
  init_unpack_tile();
  for (std::uint32_t tile = 0; tile < tiles; ++tile) unpack_tile(tile_address(buffer, tile));
}

// Calls `compute(slot)` for each result tile, with the DEST slot that it is to fill.
inline void fill_sections(std::uint32_t tiles, auto compute) {
  for (std::uint32_t first = 0; first < tiles; first += kSectionTiles) {
    _llk_math_wait_for_dest_available_<kSync>();
    for (std::uint32_t slot = 0; slot < kSectionTiles; ++slot) compute(slot);
    _llk_math_dest_section_done_<kSync, kWide>();
  }
}

inline void copy_tile(std::uint32_t slot) {
  _llk_math_eltwise_unary_datacopy_<A2D, kSync, kWide, NONE, kWide>(slot, kFormat, kFormat);
}

template <bool kTilized = false>
void copy_tiles(std::uint32_t tiles) {
  _llk_math_eltwise_unary_datacopy_init_<A2D, kWide, NONE, kTilized>();
  fill_sections(tiles, copy_tile);
}

// Calls `pack(first)` for each section, with the number of its first tile.
inline void drain_sections(std::uint32_t tiles, auto pack) {
  for (std::uint32_t first = 0; first < tiles; first += kSectionTiles) {
    _llk_packer_wait_for_math_done_();
    pack(first);
    _llk_pack_dest_section_done_<kSync, kWide>();
  }
}

template <bool kTilized = false>
void pack_tiles(std::uint32_t buffer, std::uint32_t tiles) {
  ZONE_SCOPED("pack tiles")
  _llk_pack_init_<false, false, kTilized>(kFormat);
  drain_sections(tiles, [buffer](std::uint32_t first) {
    for (std::uint32_t slot = 0; slot < kSectionTiles; ++slot) {
      _llk_pack_<kSync, kWide>(slot, tile_address(buffer, first + slot));
    }
  });
  PROFILER_SYNC();
}

// Writes a row-major matrix whose rows are `kColumnTiles` tiles long.
template <std::uint32_t kColumnTiles>
void pack_rows(std::uint32_t buffer, std::uint32_t tiles) {
  ZONE_SCOPED("pack rows")
  _llk_pack_untilize_init_<kSectionTiles, kColumnTiles>(kFormat, kFormat);
  drain_sections(tiles, [buffer](std::uint32_t first) {
    const std::uint32_t column = first % kColumnTiles;
    const std::uint32_t datum = (first - column) * kTileDatums + column * TILE_C_DIM;
    _llk_pack_untilize_<kSectionTiles, kColumnTiles>(
        L1_ADDRESS(buffer + SCALE_DATUM_SIZE(kFormat, datum)), kFormat);
  });
  _llk_pack_untilize_uninit_(kFormat);
  PROFILER_SYNC();
}
