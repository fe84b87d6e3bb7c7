#include <array>
#include <catch2/catch.hpp>

#include "tests/models/numeric/matrix_fixtures.hpp"

namespace tensim::test {
namespace {

constexpr unsigned kColumn = 5;
constexpr uint16_t kUndefined = 0xffff;

// GMPOOL on an undefined DEST, with SrcA and SrcB each filled with one value until told otherwise.
struct Pool {
  Pool(MatrixMode pool_mode, uint32_t datum, uint32_t scale) : mode(pool_mode) {
    for (unsigned row = 0; row < kBlockRows; ++row) {
      for (SrcBlock& half : a) half[row].fill(datum);
      dest.high[row].fill(kUndefined);
      dest.low[row].fill(kUndefined);
    }
    scales.fill(scale);
  }

  uint32_t& at(unsigned row) { return a[row / kBlockRows][row % kBlockRows][kColumn]; }
  uint32_t maximum() { return run(false); }
  uint32_t arg_max() { return run(true); }
  uint32_t run(bool with_index) {
    max_pool(a[0], a[1], scales, with_index, mode, dest);
    return get_dest(dest, 0, kColumn, mode);
  }

  MatrixMode mode;
  std::array<SrcBlock, 2> a{};
  SrcRow scales{};
  DestBlock dest{};
};

TEST_CASE("GMPOOL reduces each column into row 0 and clears the next three") {
  const MatrixMode mode = GENERATE(kBf16, kBf16Wide);
  Pool pool(mode, f32(-8), f32(1));
  pool.at(GENERATE(0, 7, 8, 15)) = f32(-2.5F);
  CHECK(pool.maximum() == f32(-2.5F));
  CHECK(get_dest(pool.dest, 0, kColumn + 1, mode) == f32(-8));
  for (unsigned row = 1; row < kBlockRows; ++row) {
    CHECK(pool.dest.high[row][kColumn] == (row < 4 ? 0 : kUndefined));
    CHECK(pool.dest.low[row][kColumn] == (row < 4 && mode.dest_32b ? 0 : kUndefined));
  }
}

TEST_CASE("GMPOOL keeps a larger DEST, truncated to TF32") {
  Pool pool(kTf32Wide, f32(1), f32(1));
  set_dest(pool.dest, 0, kColumn, kTf32Wide, f32(1 + 0x1p-10F + 0x1p-11F));
  CHECK(pool.maximum() == f32(1 + 0x1p-10F));
}

TEST_CASE("GMPOOL scales each row by the exponent of its SrcB datum") {
  Pool pool(kBf16, f32(3), f32(1));
  SECTION("the fraction and sign of a scale do not count") {
    pool.scales[9] = f32(-7);
    CHECK(pool.maximum() == f32(12));
  }
  SECTION("a zero scale leaves the row out") {
    pool.at(2) = f32(100);
    pool.scales[2] = 0;
    CHECK(pool.maximum() == f32(3));
  }
  SECTION("an exponent that overflows wraps round") {
    pool.at(2) = f32(0x1p127F);
    pool.scales[2] = f32(8);
    CHECK(pool.maximum() == f32(0x1p-126F));
  }
}

TEST_CASE("GMPOOL flushes denormals to +0") {
  Pool pool(kBf16, f32(-1), f32(1));
  pool.at(3) = kTopBit | 1U << 22;
  CHECK(pool.maximum() == 0);
}

TEST_CASE("GMPOOL on FP16") {
  Pool pool(kFp16, f16(-1), f16(0.5F));
  pool.at(12) = f16(2 + 0x1p-9F);
  CHECK(pool.maximum() == f16(1 + 0x1p-10F));
}

TEST_CASE("GMPOOL on integers reads 19 bits of DEST, writes 13 and does not scale") {
  Pool pool(kInt8, i8(-900), i8(64));
  pool.at(6) = i8(-17);
  CHECK(pool.maximum() == i32(-17));
  set_dest(pool.dest, 0, kColumn, kInt8, i32(-(1 << 19) - 3));
  CHECK(pool.maximum() == i32(-3));
  set_dest(pool.dest, 0, kColumn, kInt8, i32((1 << 18) + 5000));
  CHECK(pool.maximum() == i32(5000));
}

TEST_CASE("Arg-max names the winning row in a scrambled code") {
  constexpr std::array<uint32_t, kBlockRows> kCodes = {0, 3, 6, 1, 4, 7, 2, 5};
  const unsigned row = GENERATE(range(0U, kBlockRows));
  const auto result = [&](MatrixMode mode, uint32_t loser, uint32_t winner) {
    Pool pool(mode, loser, loser);
    pool.at(row) = winner;
    return pool.arg_max();
  };
  CHECK(result(kBf16Wide, f32(1), f32(6)) == (f32(6) | kCodes[row]));
  CHECK(result(kTf32Wide, f32(1), f32(6)) == kCodes[row]);
  CHECK(result(kInt8, i8(1), i8(6)) == kCodes[row]);
}

TEST_CASE("Arg-max counts passes and remembers the one that won") {
  Pool pool(kBf16Wide, f32(1), f32(1));
  CHECK(pool.arg_max() == (f32(1) | 0x001));  // Row 3 wins a tie.
  pool.at(5) = f32(2);
  CHECK(pool.arg_max() == (f32(2) | 0x117));
  pool.at(5) = f32(1);
  pool.at(10) = f32(4);  // Raises the maximum but is not named.
  CHECK(pool.arg_max() == (f32(4) | 0x217));
  CHECK(get_dest(pool.dest, 3, kColumn, pool.mode) == 0x200);
}

TEST_CASE("Arg-max keeps an FP16 maximum in the high half") {
  Pool pool(kFp16Wide, f16(1), f16(1));
  pool.at(1) = f16(1 + 0x1p-10F);
  pool.arg_max();
  CHECK(get_dest(pool.dest, 0, kColumn, kFp16) == f16(1 + 0x1p-10F));
  CHECK(pool.dest.low[0][kColumn] == 3);
}

}  // namespace
}  // namespace tensim::test
