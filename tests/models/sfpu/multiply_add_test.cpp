#include "models/tensix/sfpu/multiply_add.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "models/tensix/sfpu/lane_value.hpp"
#include "tests/models/numeric/simd_targets.hpp"

namespace tensim::sfpu {
namespace {

// Uniform bits would seldom meet a tie, a cancellation, a carry or the ends of the range.
class Operands {
 public:
  explicit Operands(std::mt19937& random) : random_(random) {
    const std::array<int, 8> centres = {0, 27, 252, 255, 127, 127, 127, pick(256)};
    const int centre = centres[pick(centres.size())];
    const int spread = std::array{0, 1, 3, 30}[pick(4)];
    const auto near = [&](int exponent) { return exponent + pick(2 * spread + 1) - spread; };
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const int exponent_a = pick(256);
      a[lane] = number(exponent_a);
      b[lane] = number(near(centre) + static_cast<int>(kBias) - exponent_a);
      c[lane] = number(near(centre));
      if (pick(4) == 0) {
        const float product = std::bit_cast<float>(a[lane]) * std::bit_cast<float>(b[lane]);
        c[lane] = fp32(-product) ^ pick(4);
      }
    }
  }

  Lanes a;
  Lanes b;
  Lanes c;

 private:
  int pick(size_t count) { return static_cast<int>(random_() % count); }

  uint32_t number(int exponent) {
    const auto noise = static_cast<uint32_t>(random_());
    const uint32_t few = 1U << pick(23) | 1U << pick(23);
    const std::array<uint32_t, 6> mantissas = {noise, noise, few, ~few, 0, ~0U};
    const uint32_t field = pick(20) == 0 ? 0 : std::clamp(exponent, 0, 255);
    return (noise & kSign) | field << kMantissaBits | (mantissas[pick(6)] & kMantissa);
  }

  std::mt19937& random_;
};

TEST_CASE("The vectorised multiply-add equals the reference on every target") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  test::on_every_target([&] {
    if (uses_references()) return;
    std::mt19937 random(1);
    for (unsigned trial = 0; trial < 10000; ++trial) {
      const Operands in(random);
      const Lanes result = multiply_add(chip, in.a, in.b, in.c);
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const uint32_t expected = reference_multiply_add(chip, in.a[lane], in.b[lane], in.c[lane]);
        if (result[lane] == expected) continue;
        FAIL(fmt::format("{:#x} * {:#x} + {:#x} is {:#x}, not {:#x}", in.a[lane], in.b[lane],
                         in.c[lane], expected, result[lane]));
      }
    }
  });
}

TEST_CASE("Wormhole's multiply-add departs from Blackhole's") {
  const auto check = [](uint32_t a, uint32_t b, uint32_t c, uint32_t blackhole, uint32_t wormhole) {
    CHECK(reference_multiply_add(Generation::blackhole, a, b, c) == blackhole);
    CHECK(reference_multiply_add(Generation::wormhole, a, b, c) == wormhole);
  };
  const uint32_t one = fp32(1.0F);
  SECTION("it has no negative zero") {
    check(kSign, one, kSign, kSign, 0);
    check(kSign | kImplicitOne, fp32(0.25F), kSign, kSign, 0);
  }
  SECTION("its NaNs show the datapath's mantissa") {
    check(kInfinity, 0, fp32(1.25F), 0x7FC00000, 0x7FA00001);
  }
  SECTION("an overflowing product cancels an infinity") {
    check(fp32(0x1p100F), fp32(0x1p100F), kSign | kInfinity, kSign | kInfinity, 0x7F800001);
  }
  SECTION("a carry of two places loses a sticky bit") {
    // The sum is 4 + 2^-22 + 2^-25, a little more than half a unit above 4.
    check(fp32(1.75F), fp32(1.5F + 0x3p-23F), fp32(1.375F - 0x3p-23F), fp32(4.0F) + 1, fp32(4.0F));
  }
}

}  // namespace
}  // namespace tensim::sfpu
