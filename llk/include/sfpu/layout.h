// Functions that depend on a datum's place in its tile. They move bits, so any format will do.
#pragma once

#include <cstdint>

#include "sfpu/tiles.h"

namespace ckernel::vector_unit {

inline constexpr std::uint32_t kVectorRows = 4;

template <bool kWide>
inline constexpr DestFormat kBits = kWide ? DestFormat::bits32 : DestFormat::bits16;

// A vector holds every other datum of four rows of a face, so four vectors span a tile's width.
// These give the two parts of an address.
constexpr std::uint32_t address_of_rows(std::uint32_t first_row) {
  return first_row + first_row / FACE_R_DIM * FACE_R_DIM;
}
inline constexpr std::uint32_t kStrips = 4;
constexpr std::uint32_t address_of_strip(std::uint32_t strip) {
  return strip / 2 * FACE_R_DIM + strip % 2 * kVectorStep;
}

inline void store_across(Assembler& v, Register x, DestFormat format, std::uint32_t first_row) {
  TT_UNROLL
  for (std::uint32_t strip = 0; strip < kStrips; ++strip) {
    v.store(x, format, address_of_rows(first_row) + address_of_strip(strip), kStay);
  }
}

inline void store_down(Assembler& v, Register x, DestFormat format, std::uint32_t strip) {
  TT_UNROLL
  for (std::uint32_t row = 0; row < TILE_R_DIM; row += kVectorRows) {
    v.store(x, format, address_of_rows(row) + address_of_strip(strip), kStay);
  }
}

// Twice each lane's place in its row, which is its column in the first strip.
inline void lane_columns(Assembler& v, Register d) {
  v.set_bits(d, FACE_C_DIM - 1);
  v.bitwise_and(d, kTwiceLane);
}

// Overwrites all but the first `rows` rows and `columns` columns. `value` has the bits of a float32
// or an int32, of which 16-bit DEST takes the high half.
template <bool kWide>
[[gnu::noinline, gnu::flatten]] void fill_padding(std::uint32_t tile, std::uint32_t rows,
                                                  std::uint32_t columns, std::uint32_t value) {
  constexpr Register filler = L0, place = L1, t = L2;
  if (rows >= TILE_R_DIM && columns >= TILE_C_DIM) return;
  start(tile);
  Assembler v;
  v.set_variable(filler, value);
  if (columns < TILE_C_DIM) {
    lane_columns(v, place);
    TT_UNROLL
    for (std::uint32_t strip = 0; strip < kStrips; ++strip) {
      const std::uint32_t first_column = strip / 2 * FACE_C_DIM + strip % 2;
      v.where_not_below(t, place, static_cast<int>(columns - first_column));
      store_down(v, filler, kNumbers<kWide>, strip);
      v.all_lanes();
    }
  }
  v.move(place, kTwiceLane);
  v.shift_right(place, 4);
  for (std::uint32_t row = rows - rows % kVectorRows; row < TILE_R_DIM; row += kVectorRows) {
    v.where_not_below(t, place, static_cast<int>(rows - row));
    store_across(v, filler, kNumbers<kWide>, row);
    v.all_lanes();
  }
  finish();
}

// Copies the first row over all the others.
template <bool kWide>
[[gnu::noinline, gnu::flatten]] void broadcast_row(std::uint32_t tile) {
  start(tile);
  Assembler v;
  TT_UNROLL
  for (std::uint32_t strip = 0; strip < kStrips; ++strip) {
    TT_UNROLL
    for (std::uint32_t copy = L0; copy <= L3; ++copy) {
      v.load(static_cast<Register>(copy), kBits<kWide>, address_of_strip(strip), kStay);
    }
    v.transpose_rows();
    store_down(v, L0, kBits<kWide>, strip);
  }
  finish();
}

// Copies the first column over all the others.
template <bool kWide>
[[gnu::noinline, gnu::flatten]] void broadcast_column(std::uint32_t tile) {
  constexpr Register x = L0, column = L1;
  start(tile);
  Assembler v;
  lane_columns(v, column);
  for (std::uint32_t row = 0; row < TILE_R_DIM; row += kVectorRows) {
    v.load(x, kBits<kWide>, address_of_rows(row), kStay);
    v.where_nonzero(column);
    TT_UNROLL
    for (std::uint32_t lane = 1; lane < FACE_C_DIM / 2; ++lane) v.rotate_lanes(x, x);
    v.all_lanes();
    store_across(v, x, kBits<kWide>, row);
  }
  finish();
}

}  // namespace ckernel::vector_unit
