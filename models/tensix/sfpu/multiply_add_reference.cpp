#include <algorithm>
#include <cstdlib>

#include "models/riscv/extensions/multiply_add.hpp"
#include "models/tensix/sfpu/lane_value.hpp"
#include "models/tensix/sfpu/multiply_add.hpp"

namespace tensim::sfpu {
namespace {

constexpr int kGuardBits = 3;
constexpr int kNormalWidth = 1 + kMantissaBits + kGuardBits;
constexpr int kTopExponent = kSpecialExponent;

bool is_zero(uint32_t value) { return datum::is_zero_or_denormal(value); }
bool is_infinite(uint32_t value) { return (value & kMagnitude) == kInfinity; }

// Any one that is shifted out sets the lowest bit, provided that something is left.
int64_t shift_down(int64_t magnitude, int distance) {
  if (distance >= 63 || magnitude >> distance == 0) return 0;
  return magnitude >> distance | (magnitude % (int64_t{1} << distance) != 0 ? 1 : 0);
}

int product_exponent(uint32_t a, uint32_t b) {
  return static_cast<int>(exponent_of(a) + exponent_of(b) - kBias);
}

// What Wormhole's adder and rounder make of the inputs, taking the highest exponent for an ordinary
// one. Whatever is too small comes out as +0.
uint32_t wormhole_datapath(uint32_t a, uint32_t b, uint32_t c) {
  const bool no_product = is_zero(a) || is_zero(b) || product_exponent(a, b) < 0;
  const int exponent_ab = no_product ? 0 : std::min(product_exponent(a, b), kTopExponent);
  const int exponent_c = static_cast<int>(exponent_of(c));
  const int common = std::max(exponent_ab, exponent_c);

  const int64_t exact_product = no_product ? 0 : int64_t{significand_of(a)} * significand_of(b);
  const int64_t product =
      shift_down(shift_down(exact_product, kMantissaBits - kGuardBits), common - exponent_ab);
  const int64_t addend =
      is_zero(c) ? 0 : shift_down(significand_of(c) << kGuardBits, common - exponent_c);
  const int64_t sum =
      (is_negative(a ^ b) ? -product : product) + (is_negative(c) ? -addend : addend);
  if (sum == 0) return 0;

  const uint32_t sign = sum < 0 ? kSign : 0;
  const auto magnitude = static_cast<uint32_t>(std::abs(sum));
  const int excess = static_cast<int>(std::bit_width(magnitude)) - kNormalWidth;
  const int exponent = common + excess;
  if (exponent >= kTopExponent) return sign | kInfinity;
  if (exponent < 0) return 0;

  // Only the lowest bit is sticky here, so a shift by two loses the other one.
  const uint32_t guarded =
      excess > 0 ? magnitude >> excess | (magnitude & 1) : magnitude << -excess;
  const uint32_t rounded = (guarded + 3 + bits(guarded, kGuardBits, 1)) >> kGuardBits;
  const uint32_t result = (exponent << kMantissaBits) + rounded - kImplicitOne;
  return is_zero(result) ? 0 : sign | result;
}

uint32_t wormhole_multiply_add(uint32_t a, uint32_t b, uint32_t c) {
  const uint32_t product_sign = (a ^ b) & kSign;
  const bool infinite_input = is_infinite(a) || is_infinite(b);
  const bool infinite_product = infinite_input || product_exponent(a, b) >= kTopExponent;
  const bool invalid_product =
      is_nan(a) || is_nan(b) || (infinite_input && (is_zero(a) || is_zero(b)));
  const bool infinities_cancel =
      infinite_product && is_infinite(c) && is_negative(product_sign ^ c);

  // A NaN is made by forcing bits to one, and the rest of the datapath's result shows through.
  const auto nan = [&](uint32_t sign) {
    return sign | kInfinity | (wormhole_datapath(a, b, c) & kMantissa) | 1;
  };
  if (invalid_product || infinities_cancel) return nan(product_sign);
  if (is_nan(c)) return nan(c & kSign);
  if (is_infinite(c)) return c;
  return infinite_product ? product_sign | kInfinity : wormhole_datapath(a, b, c);
}

}  // namespace

uint32_t reference_multiply_add(Generation chip, uint32_t a, uint32_t b, uint32_t c) {
  return chip == Generation::wormhole ? wormhole_multiply_add(a, b, c)
                                      : riscv::blackhole_multiply_add(a, b, c);
}

}  // namespace tensim::sfpu
