// Folds tiles with a function of two operands from sfpu/, in all of a 32-bit DEST. The matrix unit
// is faster, but keeps eleven bits of each term, and knows neither NaN nor two's complement.
#pragma once

#define DST_SYNC_FULL 1

#include <algorithm>

#include "compute_kernel_api/eltwise_unary/fill.h"
#include "compute_kernel_api/tile_move_copy.h"
#include "compute_kernel_api/transpose_wh_dest.h"
#include "plan.h"

namespace tensim::kernels::reduction {

static_assert(compute::kWideDest);

inline constexpr uint32_t kMinusInfinity = 0xFF80'0000;

// Folds `count` tiles into the first of them, value by value.
template <typename F>
[[gnu::flatten]] void fold_tiles(uint32_t first, uint32_t count) {
  using namespace vector_unit;
  start(first);
  Assembler setup;
  F::prepare(setup);
  _Pragma("GCC unroll 1") for (uint32_t left = kTileRegisterRows / kVectorStep; left != 0; --left) {
    Assembler v;
    v.load(L0, DestFormat::bits32, 0, kStay);
    TT_UNROLL
    for (uint32_t tile = 1; tile < compute::kSectionTiles; ++tile) {
      v.load(L1, DestFormat::bits32, tile * kTileRegisterRows, kStay);
      F::compute(v);
      if (tile + 1 == count) break;
    }
    TTI_SFPNOP;
    Assembler().store(L0, DestFormat::bits32, 0, kStay);
    TTI_INCRWC(0, kVectorStep, 0, 0);
  }
  finish();
}

// Folds a tile's rows, and leaves the result in every one of them.
template <typename F>
[[gnu::flatten]] void fold_rows(uint32_t tile) {
  using namespace vector_unit;
  start(tile);
  Assembler setup;
  F::prepare(setup);
  _Pragma("GCC unroll 1") for (uint32_t strip = 0; strip < kStrips; ++strip) {
    Assembler v;
    v.load(L0, DestFormat::bits32, address_of_strip(strip), kStay);
    TT_UNROLL
    for (uint32_t row = kVectorRows; row < TILE_R_DIM; row += kVectorRows) {
      v.load(L1, DestFormat::bits32, address_of_rows(row) + address_of_strip(strip), kStay);
      F::compute(v);
    }
    // Transposing four copies of a vector spreads each of its rows over a register.
    TT_UNROLL
    for (uint32_t copy = L4; copy <= L7; ++copy) v.move(static_cast<Register>(copy), L0);
    v.transpose_rows();
    v.move(L0, L4);
    TT_UNROLL
    for (uint32_t row = L5; row <= L7; ++row) {
      v.move(L1, static_cast<Register>(row));
      F::compute(v);
    }
    store_down(v, L0, DestFormat::bits32, strip);
  }
  finish();
}

// Only the math thread has the functions.
struct Folder {
  void (*tiles)(uint32_t first, uint32_t count);
  void (*rows)(uint32_t tile);
  uint32_t identity;
};

template <template <bool> class F>
constexpr Folder folder_of(uint32_t identity) {
  if constexpr (compute::kOnMath) return {fold_tiles<F<true>>, fold_rows<F<true>>, identity};
  return {nullptr, nullptr, identity};
}

// Folds `count` tiles, which `load(n, dst_index)` brings in, into DEST's tile `result`. It uses all
// the tiles after that. Runs have subtotals of their own, so that long sums lose fewer bits.
void fold_line(const Folder& folder, uint32_t result, uint32_t count, auto load) {
  constexpr uint32_t kRun = 64;
  for (uint32_t done = 0; done < count;) {
    const uint32_t subtotal = done == 0 ? result : result + 1;
    const uint32_t end = std::min(done + kRun, count);
    for (uint32_t next = subtotal; done < end;) {
      load(done++, next++);
      if (next < compute::kSectionTiles && done < end) continue;
      if (compute::kOnMath && next - subtotal > 1) folder.tiles(subtotal, next - subtotal);
      next = subtotal + 1;
    }
    if (compute::kOnMath && subtotal != result) folder.tiles(result, 2);
  }
}

// Folds within a tile along those of the last two dimensions that are reduced. A tile whose width
// is reduced ends up transposed.
inline void fold_within(const Folder& folder, const Lines& lines, uint32_t tile) {
  if (compute::kOnMath && lines.reduces_height) folder.rows(tile);
  if (!lines.reduces_width) return;
  transpose_wh_dest(tile);
  if constexpr (compute::kOnMath) folder.rows(tile);
}

inline Extent extent_of(const Lines& lines, uint32_t page) {
  const uint32_t row = page / lines.width_in_tiles;
  const bool is_right = page + 1 == (row + 1) * lines.width_in_tiles;
  const bool is_bottom = (row + 1) % lines.height_in_tiles == 0;
  return {is_bottom ? lines.last_tile.rows : TILE_R_DIM,
          is_right ? lines.last_tile.columns : TILE_C_DIM};
}

// Overwrites the padding that would be folded in with the values.
inline void hide_padding(const Lines& lines, uint32_t start, uint32_t tile, uint32_t dst_index,
                         uint32_t value) {
  if constexpr (compute::kOnMath) {
    const bool has_rows = lines.reduces_height && lines.last_tile.rows < TILE_R_DIM;
    const bool has_columns = lines.reduces_width && lines.last_tile.columns < TILE_C_DIM;
    if (!has_rows && !has_columns) return;
    const Extent extent = extent_of(lines, lines.page_at(start, tile));
    fill_tile_padding(dst_index, has_rows ? extent.rows : TILE_R_DIM,
                      has_columns ? extent.columns : TILE_C_DIM, value);
  }
}

inline void start_copying_from(uint32_t cb) {
  reconfig_data_format_srca(cb);
  copy_tile_init(cb);
}

inline void take_tile(uint32_t cb, uint32_t dst_index) {
  cb_wait_front(cb, 1);
  copy_tile(cb, 0, dst_index);
  cb_pop_front(cb, 1);
}

inline void push_tile(uint32_t dst_index, uint32_t cb) {
  cb_reserve_back(cb, 1);
  pack_tile(dst_index, cb);
  cb_push_back(cb, 1);
}

}  // namespace tensim::kernels::reduction
