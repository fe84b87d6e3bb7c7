#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace tensim {

static_assert(std::endian::native == std::endian::little, "memories are kept in the chip's order");

constexpr bool bit(uint32_t value, unsigned index) { return (value >> index & 1) != 0; }

constexpr uint32_t bits(uint32_t value, unsigned lowest, unsigned width) {
  return value >> lowest & ((1U << width) - 1);
}

constexpr uint32_t sign_extend(uint32_t value, unsigned width) {
  return static_cast<uint32_t>(static_cast<int32_t>(value << (32 - width)) >> (32 - width));
}

constexpr uint32_t divide_rounding_up(uint32_t value, uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}

// The remainder, without a division for the counts that hardware usually has.
constexpr uint32_t wrap(uint32_t index, uint32_t count) {
  if ((count & (count - 1)) == 0) [[likely]]
    return index & (count - 1);
  return index % count;
}

template <typename T>
T load_as(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// The low `count` bytes of a value.
template <typename T>
std::span<const uint8_t> bytes_of(const T& value, size_t count = sizeof(T)) {
  return {reinterpret_cast<const uint8_t*>(&value), count};
}

}  // namespace tensim
