#include "runtime/ops/reduction/lines.hpp"

namespace tensim::runtime::detail {
namespace {

void extend(kernels::reduction::Walk& walk, uint32_t length, uint32_t stride) {
  if (length == 1) return;
  if (walk.axes != 0 && walk.lengths[walk.axes - 1] * walk.strides[walk.axes - 1] == stride) {
    walk.lengths[walk.axes - 1] *= length;
  } else {
    walk.lengths[walk.axes] = length;
    walk.strides[walk.axes++] = stride;
  }
}

}  // namespace

AxisMask mask_of_dim(const Shape& shape, int64_t dim) {
  return 1U << (shape.rank() - 1 - axis_of(shape, dim));
}

kernels::reduction::Lines lines_of(const TensorSpec& spec, AxisMask reduced) {
  kernels::reduction::Lines lines{};
  lines.count = lines.tiles = lines.passes = 1;
  lines.reduces_width = reduced & 1;
  lines.reduces_height = reduced >> 1 & 1;
  lines.height_in_tiles = spec.height_in_tiles();
  lines.width_in_tiles = spec.width_in_tiles();
  lines.last_tile = {(spec.height() - 1) % kTileSide + 1, (spec.width() - 1) % kTileSide + 1};
  for (int place = 0; place < static_cast<int>(spec.shape.rank()); ++place) {
    const uint32_t values = spec.shape[-1 - place];
    const uint32_t length = place < 2 ? tiles_along(values) : values;
    const bool is_reduced = (reduced >> place & 1) != 0;
    extend(is_reduced ? lines.along : lines.across, length, lines.count * lines.tiles);
    (is_reduced ? lines.tiles : lines.count) *= length;
  }
  return lines;
}

}  // namespace tensim::runtime::detail
