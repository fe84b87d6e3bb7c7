// From the row numbers that instructions use to the rows that store the data.
#pragma once

#include "models/common/bits.hpp"
#include "models/isa/config_fields.hpp"
#include "models/numeric/matrix_types.hpp"

namespace tensim {

inline constexpr unsigned kDestRows = 1024;
// A 32-bit row keeps its low halves this many storage rows after its high halves.
inline constexpr unsigned kLowHalfDistance = 8;

// Up to eight rows of one access, after mapping.
struct DestRows {
  bool wide = false;  // 32-bit
  unsigned count = 0;
  std::array<uint16_t, kBlockRows> storage{};
  std::array<uint16_t, kBlockRows> valid_bit{};

  // Bit 0 for the lower half of DEST, bit 1 for the upper.
  unsigned halves() const {
    return count == 0
               ? 0
               : 1U << storage[0] / (kDestRows / 2) | 1U << storage[count - 1] / (kDestRows / 2);
  }
};

struct DestMapping {
  bool remap = false;
  bool swizzle = false;
  bool always_spread = false;  // A 16-bit row is the high half of a 32-bit one.

  template <typename View>
  static DestMapping from(const View& config) {
    return {config.flag(cfg::DEST_ACCESS_CFG_remap_addrs),
            config.flag(cfg::DEST_ACCESS_CFG_swizzle_32b), config.dest_16b_is_high_half()};
  }

  void append(DestRows& rows, unsigned row) const {
    row %= kDestRows;
    if (remap) row = remapped(row);
    const bool spreads = rows.wide || always_spread;
    // The valid bits stay where they would be without the swizzle.
    rows.valid_bit[rows.count] = spreads ? spread(row) : row;
    rows.storage[rows.count] = spreads ? spread(swizzle ? swizzled(row) : row) : row;
    ++rows.count;
  }

  DestRows rows(unsigned first, unsigned count, bool wide, unsigned stride = 1) const {
    DestRows mapped{wide};
    for (unsigned i = 0; i < count; ++i) append(mapped, first + i * stride);
    return mapped;
  }

 private:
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
