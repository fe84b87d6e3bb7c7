#include "runtime/tensor/tensor_spec.hpp"

#include "runtime/errors.hpp"
#include "runtime/tensor/page_codec.hpp"

namespace tensim::runtime {
namespace {

constexpr uint64_t kMaxVolume = uint64_t{1} << 40;

}  // namespace

uint32_t tile_bytes(DataType dtype) {
  return static_cast<uint32_t>(storage_format(dtype).bytes_for(size_t{kTileSide} * kTileSide));
}

Shape::Shape(std::span<const int64_t> lengths) {
  require(lengths.size() <= kMaxRank, "a shape has at most {} dimensions, not {}", kMaxRank,
          lengths.size());
  uint64_t volume = 1;
  for (const int64_t length : lengths) {
    require(length >= 1 && length <= kMaxLength, "a dimension's length is from 1 to {}, not {}",
            kMaxLength, length);
    require(volume <= kMaxVolume / length, "a shape has at most {} elements", kMaxVolume);
    volume *= length;
    lengths_[rank_++] = static_cast<uint32_t>(length);
  }
}

uint32_t Shape::operator[](int axis) const {
  const int rank = static_cast<int>(rank_);
  return axis < -rank ? 1 : lengths_[axis_of(*this, axis)];
}

Shape Shape::with(int axis, int64_t length) const {
  std::array<int64_t, kMaxRank> lengths{};
  std::ranges::copy(*this, lengths.begin());
  lengths[axis_of(*this, axis)] = length;
  return Shape(std::span(lengths).first(rank_));
}

uint64_t Shape::volume() const {
  uint64_t volume = 1;
  for (const uint32_t length : *this) volume *= length;
  return volume;
}

unsigned axis_of(const Shape& shape, int64_t dim) {
  const int64_t rank = shape.rank();
  require(dim >= -rank && dim < rank, "shape {} has no dimension {}", shape, dim);
  return static_cast<unsigned>(dim < 0 ? dim + rank : dim);
}

uint64_t TensorSpec::page_count() const {
  return batches() *
         (layout == Layout::tile ? uint64_t{height_in_tiles()} * width_in_tiles() : height());
}

uint32_t TensorSpec::page_bytes() const {
  return layout == Layout::tile ? tile_bytes(dtype) : width() * (is_32_bit(dtype) ? 4 : 2);
}

std::string to_string(DataType dtype) {
  constexpr std::array kNames = {"bfloat16", "float32", "bfloat8_b", "bfloat4_b", "int32"};
  return kNames.at(static_cast<size_t>(dtype));
}

std::string to_string(Layout layout) { return layout == Layout::tile ? "tile" : "row_major"; }

std::string to_string(MemoryConfig memory_config) {
  return memory_config == L1_MEMORY_CONFIG ? "L1" : "DRAM";
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

std::string to_string(const TensorSpec& spec) {
  return fmt::format("{} {} in {} layout", spec.shape, spec.dtype, spec.layout);
}

}  // namespace tensim::runtime
