// What the matrix unit's arithmetic works on.
#pragma once

#include <array>
#include <cstdint>

namespace tensim {

inline constexpr unsigned kColumns = 16;
inline constexpr unsigned kBlockRows = 8;
inline constexpr unsigned kFaceRows = 16;

template <typename Datum>
using Grid = std::array<std::array<Datum, kColumns>, kBlockRows>;

// The rows of a Grid, end to end.
template <typename Rows>
auto* datums_of(Rows& rows) {
  return reinterpret_cast<decltype(rows[0].data())>(&rows);
}

// SrcA and SrcB datums have 19 bits, kept where a float has them: the sign in bit 31, the exponent
// in bits 30..23 (a 5-bit one in 27..23) and ten bits of mantissa or magnitude in bits 22..13.
using SrcRow = std::array<uint32_t, kColumns>;
using SrcBlock = Grid<uint32_t>;

// DEST rows in DEST's own bit order: sign, mantissa, exponent. 16-bit data uses `high` alone.
using DestRow = std::array<uint16_t, kColumns>;
struct alignas(64) DestBlock {
  Grid<uint16_t> high;
  Grid<uint16_t> low;
  bool operator==(const DestBlock&) const = default;
};

// How a Src datum is read: bf16 ignores the low three mantissa bits, fp16 the top three of the
// exponent.
enum class SrcStyle : uint8_t { bf16, tf32, fp16, int8 };

struct alignas(8) MatrixMode {
  SrcStyle a = SrcStyle::bf16;
  SrcStyle b = SrcStyle::bf16;  // Differs from `a` only as bf16 against tf32.
  bool dest_32b = false;        // Always set with int8.
  bool flush_b = true;          // A SrcB datum with a zero exponent counts as zero.
  uint8_t phase = 0;            // The fidelity phase, 0 to 3.
  // Wormhole's erratum: a sum of minus one in the last place comes out 2^27 times too large.
  bool misreads_minus_one = false;
};

enum class ElementOp : uint8_t { add, subtract, multiply };

}  // namespace tensim
