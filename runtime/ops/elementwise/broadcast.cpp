#include "runtime/ops/elementwise/broadcast.hpp"

#include <algorithm>

#include "runtime/errors.hpp"

namespace tensim::runtime::detail {

static_assert(elementwise::kMaxDimensions == Shape::kMaxRank);

Shape broadcast_shape(const Shape& first, const Shape& second) {
  if (first == second) return first;
  const int rank = static_cast<int>(std::max(first.rank(), second.rank()));
  std::array<int64_t, Shape::kMaxRank> lengths{};
  for (int axis = -rank; axis < 0; ++axis) {
    const uint32_t a = first[axis];
    const uint32_t b = second[axis];
    require(a == b || a == 1 || b == 1,
            "shapes {} and {} cannot be broadcast together: dimension {} has lengths {} and {}",
            first, second, axis, a, b);
    lengths[rank + axis] = std::max(a, b);
  }
  return Shape(std::span(lengths).first(rank));
}

uint32_t repeats_within_tiles(const Shape& operand, const Shape& result) {
  return (operand[-2] != result[-2] ? elementwise::kRepeatRow : 0) |
         (operand[-1] != result[-1] ? elementwise::kRepeatColumn : 0);
}

elementwise::PairReaderArguments walk_over(const Shape& first, const Shape& second) {
  elementwise::PairReaderArguments walk{};
  std::array<uint32_t, 2> inner_tiles{1, 1};
  for (int axis = -1; axis >= -static_cast<int>(Shape::kMaxRank); --axis) {
    const auto in_tiles = [axis](const Shape& shape) {
      return axis >= -2 ? tiles_along(shape[axis]) : shape[axis];
    };
    const std::array extents{in_tiles(first), in_tiles(second)};
    const uint32_t extent = std::ranges::max(extents);
    if (extent == 1) continue;
    elementwise::Dimension& dimension = walk.dimensions[walk.rank++];
    dimension.extent = extent;
    for (size_t operand = 0; operand < extents.size(); ++operand) {
      dimension.strides[operand] = extents[operand] == 1 ? 0 : inner_tiles[operand];
      inner_tiles[operand] *= extents[operand];
    }
  }
  return walk;
}

}  // namespace tensim::runtime::detail
