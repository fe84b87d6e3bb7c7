// Where each element of an array lies in an L1 buffer.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/isa/data_tile.hpp"
#include "sim/job/report.hpp"

namespace tensim::job {

using isa::kFaceSide;
using isa::kTileSide;
inline constexpr size_t kTileValues = kTileSide * kTileSide;

using Shape = std::vector<size_t>;

// Saturates at a count that no memory holds, and that can still be multiplied by a value's size.
size_t element_count(const Shape& shape);
// The index of the element at this position in C order.
std::vector<size_t> index_of_element(const Shape& shape, size_t element);
// "[64, 96]", for a shape or an index.
std::string bracketed(const std::vector<size_t>& numbers);

enum class Layout { tile, row_major };

// An element is a position in the array, in C order. A slot is a position in the buffer.
class TensorLayout {
 public:
  TensorLayout(Shape shape, Layout layout);

  const Shape& shape() const { return shape_; }
  bool is_tiled() const { return layout_ == Layout::tile; }
  size_t slot_count() const;
  // For a row-major buffer, the tiles that it would fill.
  size_t tile_count() const;

  size_t slot_of(size_t element) const;
  FacePosition position_of(size_t slot) const;

  // From elements to slots, with zeros as padding, and back.
  std::vector<double> arrange(std::span<const double> elements) const;
  std::vector<double> gather(std::span<const double> slots) const;

 private:
  size_t tiled_slot_of(size_t element) const;

  Shape shape_;
  Layout layout_;
  size_t batches_ = 1;
  size_t rows_ = 1;
  size_t columns_ = 1;
};

}  // namespace tensim::job
