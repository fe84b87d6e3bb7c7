// Everything about a tensor but its values and its place.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "models/isa/data_tile.hpp"

namespace tensim::runtime {

enum class DataType : uint8_t { bfloat16, float32, bfloat8_b, bfloat4_b, int32 };
enum class Layout : uint8_t { tile, row_major };
enum class BufferType : uint8_t { dram, l1 };

// Pages are interleaved over the DRAM banks, or over the L1s of the device's grid.
struct MemoryConfig {
  BufferType buffer_type = BufferType::dram;
  bool operator==(const MemoryConfig&) const = default;
};

inline constexpr MemoryConfig DRAM_MEMORY_CONFIG{BufferType::dram};
inline constexpr MemoryConfig L1_MEMORY_CONFIG{BufferType::l1};

using isa::kTileSide;

constexpr uint32_t tiles_along(uint32_t length) { return (length + kTileSide - 1) / kTileSide; }

constexpr bool is_block_float(DataType dtype) {
  return dtype == DataType::bfloat8_b || dtype == DataType::bfloat4_b;
}

constexpr bool is_32_bit(DataType dtype) {
  return dtype == DataType::float32 || dtype == DataType::int32;
}

uint32_t tile_bytes(DataType dtype);

class Shape {
 public:
  static constexpr unsigned kMaxRank = 8;
  static constexpr int64_t kMaxLength = int64_t{1} << 29;

  Shape() = default;
  // These throw unless each length is from 1 to kMaxLength.
  Shape(std::initializer_list<int64_t> lengths) : Shape(std::span(lengths)) {}
  explicit Shape(std::span<const int64_t> lengths);

  unsigned rank() const { return rank_; }
  // A negative axis counts from the end. One that lies before the first has length 1.
  uint32_t operator[](int axis) const;
  Shape with(int axis, int64_t length) const;
  uint64_t volume() const;

  const uint32_t* begin() const { return lengths_.data(); }
  const uint32_t* end() const { return begin() + rank_; }
  bool operator==(const Shape&) const = default;

 private:
  std::array<uint32_t, kMaxRank> lengths_{};
  uint32_t rank_ = 0;
};

// The axis, from 0, that `dim` names as in NumPy. Throws if there is none.
unsigned axis_of(const Shape& shape, int64_t dim);

// A page is a 32×32 tile, padded with zeros; or in row-major layout, a row.
struct TensorSpec {
  Shape shape;
  DataType dtype = DataType::bfloat16;
  Layout layout = Layout::tile;
  MemoryConfig memory_config = DRAM_MEMORY_CONFIG;

  uint32_t height() const { return shape[-2]; }
  uint32_t width() const { return shape[-1]; }
  // The product of all but the last two lengths.
  uint64_t batches() const { return shape.volume() / height() / width(); }
  uint32_t height_in_tiles() const { return tiles_along(height()); }
  uint32_t width_in_tiles() const { return tiles_along(width()); }
  uint64_t page_count() const;
  uint32_t page_bytes() const;

  bool operator==(const TensorSpec&) const = default;
};

std::string to_string(DataType dtype);
std::string to_string(Layout layout);
std::string to_string(MemoryConfig memory_config);
std::string to_string(const Shape& shape);
std::string to_string(const TensorSpec& spec);

// Lets messages take these types.
template <typename Value>
struct FormatsAsText : fmt::formatter<fmt::string_view> {
  auto format(const Value& value, fmt::format_context& context) const {
    return formatter<fmt::string_view>::format(to_string(value), context);
  }
};

}  // namespace tensim::runtime

template <>
struct fmt::formatter<tensim::runtime::DataType>
    : tensim::runtime::FormatsAsText<tensim::runtime::DataType> {};
template <>
struct fmt::formatter<tensim::runtime::Layout>
    : tensim::runtime::FormatsAsText<tensim::runtime::Layout> {};
template <>
struct fmt::formatter<tensim::runtime::Shape>
    : tensim::runtime::FormatsAsText<tensim::runtime::Shape> {};
template <>
struct fmt::formatter<tensim::runtime::TensorSpec>
    : tensim::runtime::FormatsAsText<tensim::runtime::TensorSpec> {};
template <>
struct fmt::formatter<tensim::runtime::MemoryConfig>
    : tensim::runtime::FormatsAsText<tensim::runtime::MemoryConfig> {};
