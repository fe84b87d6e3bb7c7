#include "models/riscv/extensions/multiply_add.hpp"

#include <bit>
#include <catch2/catch.hpp>
#include <random>

namespace tensim::riscv {
namespace {

constexpr uint32_t kOne = 0x3f80'0000;
constexpr uint32_t kHalf = 0x3f00'0000;
constexpr uint32_t kInfinity = 0x7f80'0000;
constexpr uint32_t kNan = 0x7fc0'0000;
constexpr uint32_t kSign = 0x8000'0000;
constexpr uint32_t kSmallestNormal = 0x0080'0000;

TEST_CASE("Multiply-add keeps three extra bits of the product") {
  // (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46, of which only the sticky bit at 2^-26 is left.
  CHECK(blackhole_multiply_add(0x3f80'0001, 0x3f80'0001, 0xbf80'0002) == 0x3280'0000);
  // (1 + 2^-12)^2 is a tie. An addend of 2^-26 breaks it; one of 2^-27 is lost.
  CHECK(blackhole_multiply_add(0x3f80'0800, 0x3f80'0800, 0x3280'0000) == 0x3f80'1001);
  CHECK(blackhole_multiply_add(0x3f80'0800, 0x3f80'0800, 0x3200'0000) == 0x3f80'1000);
}

TEST_CASE("Multiply-add judges the product's range by its exponents alone") {
  CHECK(blackhole_multiply_add(0x7f00'0000, 0x4000'0000, 0xff00'0000) == kInfinity);
  CHECK(blackhole_multiply_add(0x7f40'0000, 0x3fc0'0000, 0xff40'0000) == 0x7ec0'0000);
  CHECK(blackhole_multiply_add(0x1f80'0000, 0x1f80'0000, kSmallestNormal) == kSmallestNormal);
  CHECK(blackhole_multiply_add(0x2000'0000, 0x1f80'0000, kSmallestNormal) == 0x00c0'0000);
}

TEST_CASE("Multiply-add flushes denormals, after rounding and with their sign") {
  CHECK(blackhole_multiply_add(0x007f'ffff, 0x7e00'0000, 0) == 0);
  CHECK(blackhole_multiply_add(0x00ff'ffff, kHalf, 0) == kSmallestNormal);
  CHECK(blackhole_multiply_add(0x80ff'fffe, kHalf, 0) == kSign);
  CHECK(blackhole_multiply_add(kOne, kOne, kOne | kSign) == 0);
  CHECK(blackhole_multiply_add(kSign, kOne, kSign | 1) == kSign);
}

TEST_CASE("Multiply-add gives the canonical NaN") {
  CHECK(blackhole_multiply_add(kOne, kOne, 0xff80'0001) == kNan);
  CHECK(blackhole_multiply_add(kInfinity, 1, kOne) == kNan);
  CHECK(blackhole_multiply_add(kInfinity, kOne, kInfinity | kSign) == kNan);
  CHECK(blackhole_multiply_add(0x7f00'0000, 0x7f00'0000, kInfinity | kSign) == (kInfinity | kSign));
}

TEST_CASE("A sum or a product alone agrees with IEEE 754 in the normal range") {
  std::mt19937 random(1);
  const auto draw = [&] { return static_cast<uint32_t>((random() & 0x8fff'ffff) | 0x3000'0000); };
  for (int i = 0; i < 20'000; ++i) {
    const uint32_t a = draw();
    const uint32_t b = draw();
    const float sum = std::bit_cast<float>(a) + std::bit_cast<float>(b);
    const float product = std::bit_cast<float>(a) * std::bit_cast<float>(b);
    REQUIRE(blackhole_multiply_add(a, kOne, b) == std::bit_cast<uint32_t>(sum));
    REQUIRE(blackhole_multiply_add(a, b, 0) == std::bit_cast<uint32_t>(product));
  }
}

}  // namespace
}  // namespace tensim::riscv
