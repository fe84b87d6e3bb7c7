// From the row numbers that instructions use to the rows that store the data.
#pragma once

#include <cstring>

#include "models/common/bits.hpp"
#include "models/common/types.hpp"
#include "models/isa/config_fields.hpp"
#include "models/numeric/matrix_types.hpp"

namespace tensim {

inline constexpr unsigned kDestRows = 1024;
// A 32-bit row keeps its low halves this many storage rows after its high halves.
inline constexpr unsigned kLowHalfDistance = 8;
// Every mapping keeps an aligned group of this many rows together.
inline constexpr unsigned kDestGroupRows = 4;

// Up to eight rows of one access, after mapping.
struct DestRows {
  using Numbers = std::array<uint16_t, kBlockRows>;

  Numbers storage{};  // In both, those past `count` mean nothing.
  Numbers valid_bit{};
  unsigned count = 0;
  bool wide = false;  // 32-bit
  // The rows are whole groups, and follow one another, as do their valid bits.
  bool adjacent = false;
  uint16_t padding = 0;  // Else it is copied by overlapping moves, which stall the host.

  // 0 for the lower half of DEST, 1 for the upper.
  unsigned first_half() const { return storage[0] / (kDestRows / 2); }
  unsigned last_half() const { return storage[count - 1] / (kDestRows / 2); }
  // A bit for each of those.
  unsigned halves() const { return count == 0 ? 0 : 1U << first_half() | 1U << last_half(); }
};

struct DestPlace {
  unsigned storage;
  unsigned valid_bit;

  unsigned half() const { return storage / (kDestRows / 2); }
};

struct DestMapping {
  bool remap = false;
  bool swizzle = false;
  bool always_spread = false;  // A 16-bit row is the high half of a 32-bit one.

  template <typename View>
  [[gnu::always_inline]] static DestMapping from(const View& config) {
    return {config.flag(cfg::DEST_ACCESS_CFG_remap_addrs),
            config.flag(cfg::DEST_ACCESS_CFG_swizzle_32b), config.dest_16b_is_high_half()};
  }

  void append(DestRows& rows, unsigned row) const {
    const DestPlace place = place_of(row, rows.wide);
    rows.storage[rows.count] = place.storage;
    rows.valid_bit[rows.count] = place.valid_bit;
    ++rows.count;
  }

  [[gnu::always_inline]] DestRows rows(unsigned first, unsigned count, bool wide,
                                       unsigned stride = 1) const {
    const bool splits_blocks = swizzle && (wide || always_spread);
    if (stride != 1 || (count != kDestGroupRows && (count != kBlockRows || splits_blocks)) ||
        (first & (count - 1)) != 0) [[unlikely]]
      return rows_one_by_one(*this, first, count, wide, stride);
    const DestPlace place = place_of(first, wide);
    DestRows rows{.count = count, .wide = wide, .adjacent = true};
    count_from(place.storage, rows.storage);
    count_from(place.valid_bit, rows.valid_bit);
    return rows;
  }

  [[gnu::always_inline]] DestPlace place_of(unsigned row, bool wide) const {
    row %= kDestRows;
    if (rarely(remap)) row = remapped(row);
    if (!rarely(wide) && !rarely(always_spread)) return {row, row};
    // The valid bits stay where they would be without the swizzle.
    return {spread(swizzle ? swizzled(row) : row), spread(row)};
  }

 private:
  [[gnu::always_inline]] static void count_from(unsigned first, DestRows::Numbers& numbers) {
    using Lanes = uint16_t __attribute__((vector_size(sizeof(DestRows::Numbers))));
    const Lanes counted = Lanes{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<uint16_t>(first);
    std::memcpy(&numbers, &counted, sizeof numbers);
  }

  [[gnu::noinline]] static DestRows rows_one_by_one(DestMapping mapping, unsigned first,
                                                    unsigned count, bool wide, unsigned stride) {
    DestRows rows{.wide = wide};
    for (unsigned i = 0; i < count; ++i) mapping.append(rows, first + i * stride);
    return rows;
  }

  // Bit 3 moves up to bit 5, and bits 4 and 5 move down one.
  static constexpr unsigned remapped(unsigned row) {
    return (row & ~0x38U) | bits(row, 3, 1) << 5 | bits(row, 4, 2) << 3;
  }

  // Bits 2 and 3 trade places, and bit 4 then inverts bit 3.
  static constexpr unsigned swizzled(unsigned row) {
    return (row & ~0xCU) | (bits(row, 2, 1) ^ bits(row, 4, 1)) << 3 | bits(row, 3, 1) << 2;
  }

  // Leaves a gap after every eight rows for their low halves. Bits 8 and 9 both pick the upper
  // half.
  static constexpr unsigned spread(unsigned row) { return (row & 0x1F8) << 1 | (row & 0x207); }
};

}  // namespace tensim
