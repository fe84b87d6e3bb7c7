// What the host tells each core of a reduction or a softmax. The host includes this too.
//
// A line is all the tiles that differ only along the reduced dimensions.
#pragma once

#include <cstdint>

namespace tensim::kernels::reduction {

using std::uint32_t;

inline constexpr uint32_t kCbIn = 0, kCbOut = 16;
// Holds 32-bit tiles: the partial results of a line's helpers, or a softmax's exponentials.
inline constexpr uint32_t kCbWide = 24;

// Steps through some of a tensor's dimensions, the fastest first. Neighbours have been merged, so
// eight dimensions make four at most.
struct Walk {
  uint32_t axes;
  uint32_t lengths[4];
  uint32_t strides[4];

  uint32_t offset_of(uint32_t index) const {
    uint32_t offset = 0, axis = 0;
    for (; axis + 1 < axes; ++axis) {
      offset += index % lengths[axis] * strides[axis];
      index /= lengths[axis];
    }
    return offset + index * strides[axis];
  }
};

// The part of a tile that is not padding.
struct Extent {
  uint32_t rows, columns;
};

// A core's share of the input.
struct Lines {
  Walk across, along;
  uint32_t first, count;
  uint32_t first_tile, tiles;  // Of each line.
  uint32_t passes;             // How often each line is read.
  uint32_t reduces_height, reduces_width;
  uint32_t height_in_tiles, width_in_tiles;
  Extent last_tile;

  uint32_t start_of(uint32_t line) const { return across.offset_of(first + line); }
  uint32_t page_at(uint32_t start, uint32_t tile) const {
    return start + along.offset_of(first_tile + tile);
  }
};

enum class Fold : uint32_t { sum, max, integer_sum, integer_max };

// How much of an output tile a line gives. Dropping one of the last two dimensions makes it a row,
// and dropping both a value.
enum class Piece : uint32_t { tile, row, value };

struct Plan {
  Lines lines;
  Fold fold;
  Piece piece;
  uint32_t output_height, output_width;
  // Where lines are few, each is shared: helpers send their results to its leader.
  uint32_t helpers;
  uint32_t helper_number;  // From 1. The leader has 0.
  uint32_t leader_x, leader_y, semaphore;
};

}  // namespace tensim::kernels::reduction
