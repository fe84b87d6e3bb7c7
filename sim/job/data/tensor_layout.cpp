#include "sim/job/data/tensor_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tensim::job {
namespace {

constexpr size_t kFaceValues = kFaceSide * kFaceSide;

size_t tiles_along(size_t length) { return (length + kTileSide - 1) / kTileSide; }

}  // namespace

size_t element_count(const Shape& shape) {
  constexpr double kVast = 0x1p40;
  double count = 1;
  for (const size_t length : shape) count = std::min(count * static_cast<double>(length), kVast);
  return static_cast<size_t>(count);
}

std::vector<size_t> index_of_element(const Shape& shape, size_t element) {
  std::vector<size_t> index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) {
    index[axis] = element % shape[axis];
  }
  return index;
}

std::string bracketed(const std::vector<size_t>& numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

TensorLayout::TensorLayout(Shape shape, Layout layout) : shape_(std::move(shape)), layout_(layout) {
  Shape leading = shape_;
  for (size_t* length : {&columns_, &rows_}) {
    if (leading.empty()) break;
    *length = leading.back();
    leading.pop_back();
  }
  batches_ = element_count(leading);
}

size_t TensorLayout::slot_count() const {
  return is_tiled() ? tile_count() * kTileValues : element_count(shape_);
}

size_t TensorLayout::tile_count() const {
  return element_count({batches_, tiles_along(rows_), tiles_along(columns_)});
}

size_t TensorLayout::tiled_slot_of(size_t element) const {
  const size_t column = element % columns_;
  const size_t row = element / columns_ % rows_;
  const size_t batch = element / columns_ / rows_;
  const size_t tile_row = batch * tiles_along(rows_) + row / kTileSide;
  const size_t tile = tile_row * tiles_along(columns_) + column / kTileSide;
  const size_t face = row / kFaceSide % 2 * 2 + column / kFaceSide % 2;
  return tile * kTileValues + face * kFaceValues + row % kFaceSide * kFaceSide + column % kFaceSide;
}

size_t TensorLayout::slot_of(size_t element) const {
  return is_tiled() ? tiled_slot_of(element) : element;
}

FacePosition TensorLayout::position_of(size_t slot) const {
  const size_t tiled = is_tiled() ? slot : tiled_slot_of(slot);
  const auto in_tile = static_cast<unsigned>(tiled % kTileValues);
  return {tiled / kTileValues, in_tile / kFaceSide / kFaceSide, in_tile / kFaceSide % kFaceSide,
          in_tile % kFaceSide};
}

std::vector<double> TensorLayout::arrange(std::span<const double> elements) const {
  std::vector<double> slots(slot_count());
  for (size_t i = 0; i < elements.size(); ++i) slots[slot_of(i)] = elements[i];
  return slots;
}

std::vector<double> TensorLayout::gather(std::span<const double> slots) const {
  std::vector<double> elements(element_count(shape_));
  for (size_t i = 0; i < elements.size(); ++i) elements[i] = slots[slot_of(i)];
  return elements;
}

}  // namespace tensim::job
