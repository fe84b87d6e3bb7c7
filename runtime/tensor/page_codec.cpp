#include "runtime/tensor/page_codec.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "sim/job/data/tensor_layout.hpp"

namespace tensim::runtime {
namespace {

using isa::kFaceSide;

// Calls `copy(element, slot, count)` for each run that is contiguous on the host and in the page.
template <typename Copy>
void for_each_run(const TensorSpec& spec, uint64_t page, Copy copy) {
  const uint64_t height = spec.height();
  const uint64_t width = spec.width();
  if (spec.layout == Layout::row_major) return copy(page * width, 0, width);
  static const job::TensorLayout tile({kTileSide, kTileSide}, job::Layout::tile);
  const uint64_t tile_row = page / spec.width_in_tiles();
  const uint64_t batch = tile_row / spec.height_in_tiles();
  const uint64_t top = tile_row % spec.height_in_tiles() * kTileSide;
  const uint64_t left = page % spec.width_in_tiles() * kTileSide;
  for (uint64_t row = 0; row < kTileSide && top + row < height; ++row) {
    for (uint64_t column = 0; column < kTileSide && left + column < width; column += kFaceSide) {
      copy((batch * height + top + row) * width + left + column,
           tile.slot_of(row * kTileSide + column),
           std::min<uint64_t>(kFaceSide, width - left - column));
    }
  }
}

template <typename Slot, typename Value>
std::vector<Slot> slots_of(const TensorSpec& spec, uint64_t page,
                           const std::vector<Value>& values) {
  std::vector<Slot> slots(spec.layout == Layout::tile ? job::kTileValues : spec.width());
  for_each_run(spec, page, [&](uint64_t element, uint64_t slot, uint64_t count) {
    std::copy_n(&values[element], count, &slots[slot]);
  });
  return slots;
}

template <typename Slot>
job::Bytes bytes_of(const std::vector<Slot>& slots) {
  return job::copy_of(job::bytes_in(slots));
}

template <typename Slot>
std::vector<Slot> slots_in(std::span<const uint8_t> bytes) {
  std::vector<Slot> slots(bytes.size() / sizeof(Slot));
  std::memcpy(slots.data(), bytes.data(), bytes.size());
  return slots;
}

// Ties go to even. A NaN keeps the upper part of its payload, and stays a NaN without one.
uint16_t nearest_bfloat16(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  if (std::isnan(value)) return bits >> 16 | ((bits & 0x7F0000) == 0 ? 0x40 : 0);
  return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

}  // namespace

const job::DataFormat& storage_format(DataType dtype) {
  static const auto formats = [] {
    std::array<const job::DataFormat*, 5> found{};
    for (size_t i = 0; i < found.size(); ++i) {
      found[i] = job::find_data_format(to_string(static_cast<DataType>(i)));
    }
    return found;
  }();
  return *formats.at(static_cast<size_t>(dtype));
}

job::Bytes encode_page(const TensorSpec& spec, uint64_t page, const HostValues& values) {
  const auto encode = [&]<typename Value>(const std::vector<Value>& source) {
    if (spec.dtype == DataType::int32) return bytes_of(slots_of<int32_t>(spec, page, source));
    if (spec.dtype == DataType::float32) return bytes_of(slots_of<float>(spec, page, source));
    if (spec.dtype != DataType::bfloat16 || !std::is_same_v<Value, float>) {
      return job::encode(storage_format(spec.dtype), slots_of<double>(spec, page, source));
    }
    const std::vector<float> slots = slots_of<float>(spec, page, source);
    std::vector<uint16_t> rounded(slots.size());
    std::ranges::transform(slots, rounded.begin(), nearest_bfloat16);
    return bytes_of(rounded);
  };
  return std::visit(encode, values);
}

void decode_page(const TensorSpec& spec, uint64_t page, std::span<const uint8_t> bytes,
                 HostValues& values) {
  const auto scatter = [&](const auto& slots, auto& target) {
    for_each_run(spec, page, [&](uint64_t element, uint64_t slot, uint64_t count) {
      std::copy_n(&slots[slot], count, &target[element]);
    });
  };
  if (spec.dtype == DataType::int32) {
    return scatter(slots_in<int32_t>(bytes), std::get<std::vector<int32_t>>(values));
  }
  auto& floats = std::get<std::vector<float>>(values);
  if (spec.dtype == DataType::float32) return scatter(slots_in<float>(bytes), floats);
  if (is_block_float(spec.dtype)) {
    return scatter(job::decode(storage_format(spec.dtype), bytes), floats);
  }
  std::vector<float> widened(bytes.size() / 2);
  std::ranges::transform(slots_in<uint16_t>(bytes), widened.begin(),
                         [](uint32_t bits) { return std::bit_cast<float>(bits << 16); });
  scatter(widened, floats);
}

}  // namespace tensim::runtime
