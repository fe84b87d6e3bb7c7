// The common arguments of the layout kernels. The host includes this too. Each kernel's own
// arguments are the first block or piece that it works on, and how many.
#pragma once

#include <cstdint>

namespace tensim::layout {

inline constexpr std::uint32_t kInputBuffer = 0, kOutputBuffer = 16;

// Matrices of `rows` by `columns` values, cut into blocks that are one data tile high and
// `block_tiles` wide, or narrower at the right. A block takes half of a circular buffer.
struct BlockGrid {
  std::uint32_t rows;
  std::uint32_t columns;
  std::uint32_t block_tiles;
};

// The order in which a buffer's pages are visited: nested loops, the innermost first, which each
// step through the pages by a stride. The outermost has no end.
struct PageOrder {
  static constexpr std::uint32_t kLoops = 5;

  std::uint32_t lengths[kLoops];
  std::uint32_t strides[kLoops];
};

inline constexpr PageOrder kInOrder = {{~0U, 1, 1, 1, 1}, {1, 0, 0, 0, 0}};

// What a reader or a writer moves at a time.
enum class Unit : std::uint32_t {
  rows_of_block,
  tiles_of_block,
  pieces,  // Pages, or parts of them if the circular buffer's pages are smaller.
};

struct MoverArguments {
  std::uint32_t address;
  std::uint32_t in_dram;
  std::uint32_t page_bytes;
  std::uint32_t circular_buffer;
  Unit unit;
  BlockGrid grid;  // Pieces go `block_tiles` at a time.
  PageOrder order;
};

enum class Work : std::uint32_t { tilize, untilize, transpose };

struct ComputeArguments {
  Work work;
  BlockGrid grid;  // Transposing takes pieces.
};

}  // namespace tensim::layout
