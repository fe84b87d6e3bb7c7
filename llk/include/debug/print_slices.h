// Parts of 32x32 tiles, for DPRINT. Kernels include dprint.h.
#pragma once

#include "debug/print_items.h"

// Rows h0:h1:hs and columns w0:w1:ws, as in NumPy.
struct SliceRange {
  std::uint32_t h0 = 0, h1 = 32, hs = 1, w0 = 0, w1 = 32, ws = 1;

  static constexpr SliceRange hw0_32_16() { return {0, 32, 16, 0, 32, 16}; }
  static constexpr SliceRange hw0_32_8() { return {0, 32, 8, 0, 32, 8}; }
  static constexpr SliceRange hw0_32_4() { return {0, 32, 4, 0, 32, 4}; }
  static constexpr SliceRange h0_w0_32() { return {0, 1, 1, 0, 32, 1}; }
  static constexpr SliceRange h0_32_w0() { return {0, 32, 1, 0, 1, 1}; }
  static constexpr SliceRange h0_32_w1() { return {0, 32, 1, 1, 2, 1}; }
  static constexpr SliceRange hw041() { return {0, 4, 1, 0, 4, 1}; }
};

#define TENSIM_PRINT_RANGE(range)                                         \
  TENSIM_PRINT_OPERAND((range).h0), TENSIM_PRINT_OPERAND((range).h1),     \
      TENSIM_PRINT_OPERAND((range).hs), TENSIM_PRINT_OPERAND((range).w0), \
      TENSIM_PRINT_OPERAND((range).w1), TENSIM_PRINT_OPERAND((range).ws)

// Tiles count within the half of DEST that the thread is using.
struct DestSlice {
  TENSIM_PRINT_INLINE explicit DestSlice(std::uint32_t tile, SliceRange range = {})
      : tile(tile), range(range) {}
  TENSIM_PRINT_INLINE void print() const {
    TENSIM_PRINT_ITEM(tensim::print::Item::dest_slice, 4, "%2 %3 %4 %5 %6 %7 %8",
                      TENSIM_PRINT_RANGE(range), TENSIM_PRINT_OPERAND(tile));
  }

  std::uint32_t tile;
  SliceRange range;
};

// The tile at a byte address of L1, in a DataFormat.
struct L1Slice {
  TENSIM_PRINT_INLINE L1Slice(std::uint32_t address, auto format, SliceRange range = {})
      : address(address), format(static_cast<std::uint32_t>(format)), range(range) {}
  TENSIM_PRINT_INLINE void print() const {
    asm volatile("" ::: "memory");
    TENSIM_PRINT_ITEM(tensim::print::Item::l1_slice, 4, "%2 %3 %4 %5 %6 %7 %8 %9 %10 %11 %12 %13",
                      TENSIM_PRINT_RANGE(range), TENSIM_PRINT_OPERAND(tile),
                      TENSIM_PRINT_OPERAND(address), TENSIM_PRINT_OPERAND(tile_bytes),
                      TENSIM_PRINT_OPERAND(format), TENSIM_PRINT_OPERAND(ends_rows),
                      TENSIM_PRINT_OPERAND(is_untilized));
  }

  std::uint32_t address, format;
  SliceRange range;
  std::uint32_t tile = 0, tile_bytes = 0, ends_rows = 1, is_untilized = 1;
};

enum dprint_tslice_cb_t { TSLICE_INPUT_CB, TSLICE_OUTPUT_CB };
enum dprint_tslice_ptr_t { TSLICE_RD_PTR, TSLICE_WR_PTR };

namespace tensim::print {

TENSIM_PRINT_INLINE L1Slice slice_of(const auto& buffer, auto format, std::uint32_t tile,
                                     SliceRange range, dprint_tslice_cb_t /*direction*/,
                                     dprint_tslice_ptr_t pointer, bool ends_rows = true,
                                     bool is_untilized = true) {
  L1Slice slice(pointer == TSLICE_RD_PTR ? buffer.fifo_rd_ptr : buffer.fifo_wr_ptr, format, range);
#ifdef LLK_TRISC_MATH
  slice.address = ~0U;  // It has no pointers.
#endif
  slice.tile = tile;
  slice.tile_bytes = buffer.fifo_page_size;
  slice.ends_rows = ends_rows ? 1 : 0;
  slice.is_untilized = is_untilized ? 1 : 0;
  return slice;
}

// A TRISC has one pointer for both directions.
TENSIM_PRINT_INLINE L1Slice slice_of(const auto& buffer, auto format, std::uint32_t tile,
                                     SliceRange range, bool ends_rows = true,
                                     bool is_untilized = true) {
  return slice_of(buffer, format, tile, range, TSLICE_INPUT_CB, TSLICE_RD_PTR, ends_rows,
                  is_untilized);
}

}  // namespace tensim::print

// Macros, because including circular_buffer.h here would add its start-up code to every kernel.
#define TSLICE(buffer, ...) \
  tensim::print::slice_of(get_local_cb_interface(buffer), get_dataformat(buffer), __VA_ARGS__)
#define TileSlice TSLICE
