// Steps through blocks and pages, with divisions only at the start.
#pragma once

#include <algorithm>

#include "arguments.h"

namespace tensim::layout {

inline constexpr uint32_t kTileSide = 32;

// From left to right, then down, then on to the next matrix.
class BlockWalk {
 public:
  BlockWalk(const BlockGrid& grid, uint32_t first_block) : grid_(grid) {
    const uint32_t tiles_across = tiles_in(grid.columns), tiles_down = tiles_in(grid.rows);
    const uint32_t blocks_across = (tiles_across + grid.block_tiles - 1) / grid.block_tiles;
    const uint32_t band = first_block / blocks_across;
    const uint32_t tiles_before = first_block % blocks_across * grid.block_tiles;
    column_ = tiles_before * kTileSide;
    row_in_matrix_ = band % tiles_down * kTileSide;
    first_row_ = band / tiles_down * grid.rows + row_in_matrix_;
    first_tile_ = band * tiles_across + tiles_before;
  }

  // These two count through all the matrices.
  uint32_t first_row() const { return first_row_; }
  uint32_t first_tile() const { return first_tile_; }
  uint32_t first_column() const { return column_; }
  // Without the padding.
  uint32_t rows() const { return std::min(kTileSide, grid_.rows - row_in_matrix_); }
  uint32_t columns() const {
    return std::min(grid_.block_tiles * kTileSide, grid_.columns - column_);
  }
  uint32_t tiles() const { return tiles_in(columns()); }

  void advance() {
    first_tile_ += tiles();
    column_ += columns();
    if (column_ < grid_.columns) return;
    column_ = 0;
    first_row_ += rows();
    row_in_matrix_ += rows();
    if (row_in_matrix_ == grid_.rows) row_in_matrix_ = 0;
  }

 private:
  static uint32_t tiles_in(uint32_t length) { return (length + kTileSide - 1) / kTileSide; }

  BlockGrid grid_;
  uint32_t column_, row_in_matrix_, first_row_, first_tile_;
};

class PageWalk {
 public:
  PageWalk(const PageOrder& order, uint32_t position) : order_(order) {
    for (uint32_t loop = 0; position != 0; ++loop) {
      const uint32_t turns = loop < kOutermost ? position / order.lengths[loop] : 0;
      steps_[loop] = position - turns * order.lengths[loop];
      page_ += steps_[loop] * order.strides[loop];
      position = turns;
    }
  }

  uint32_t page() const { return page_; }

  void advance() {
    for (uint32_t loop = 0;; ++loop) {
      page_ += order_.strides[loop];
      if (++steps_[loop] != order_.lengths[loop] || loop == kOutermost) return;
      page_ -= steps_[loop] * order_.strides[loop];
      steps_[loop] = 0;
    }
  }

 private:
  static constexpr uint32_t kOutermost = PageOrder::kLoops - 1;

  const PageOrder& order_;
  uint32_t steps_[PageOrder::kLoops] = {};
  uint32_t page_ = 0;
};

}  // namespace tensim::layout
