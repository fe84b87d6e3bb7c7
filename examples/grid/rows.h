#pragma once

#include <cstdint>

inline constexpr std::uint32_t kColumns = 32;
inline constexpr std::uint32_t kRowBytes = kColumns * sizeof(std::uint32_t);

// Leaves the sum of the rows in the first of them.
inline void add_up_rows(std::uint32_t address, std::uint32_t count) {
  auto* values = reinterpret_cast<std::uint32_t*>(address);
  for (std::uint32_t column = 0; column < kColumns; ++column) {
    std::uint32_t sum = 0;
    for (std::uint32_t row = 0; row < count; ++row) sum += values[row * kColumns + column];
    values[column] = sum;
  }
}
