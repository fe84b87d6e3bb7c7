#include "models/riscv/extensions/multiply_add.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace tensim::riscv {
namespace {

constexpr uint32_t kSignBit = 0x8000'0000;
constexpr uint32_t kInfinity = 0x7f80'0000;
constexpr uint32_t kQuietNan = 0x7fc0'0000;
constexpr uint32_t kSmallestNormal = 0x0080'0000;
constexpr int kFractionBits = 23;
constexpr int kGuardBits = 3;
constexpr int kExponentBias = 127;
constexpr int kInfiniteExponent = 255;

int exponent(uint32_t x) { return static_cast<int>((x & kInfinity) >> kFractionBits); }
bool is_zero(uint32_t x) { return exponent(x) == 0; }
bool is_infinite(uint32_t x) { return (x & ~kSignBit) == kInfinity; }
bool is_nan(uint32_t x) { return (x & ~kSignBit) > kInfinity; }

int64_t significand(uint32_t x) { return is_zero(x) ? 0 : kSmallestNormal + x % kSmallestNormal; }

// Whatever is shifted out leaves a one in the lowest bit.
int64_t shift_right_sticky(int64_t value, int distance) {
  const int64_t kept = value >> distance;
  return kept << distance == value ? kept : kept | 1;
}

// An input of the adder. Its magnitude has the binary point above the fraction and guard bits.
struct Term {
  uint32_t sign;
  int exponent;
  int64_t magnitude;

  // A term that is shifted out altogether loses its sticky bit too.
  int64_t aligned_to(int common_exponent) const {
    const int distance = common_exponent - exponent;
    if (distance >= static_cast<int>(std::bit_width<uint64_t>(magnitude))) return 0;
    const int64_t aligned = shift_right_sticky(magnitude, distance);
    return sign ? -aligned : aligned;
  }
};

// Rounds the adder's output to nearest even.
uint32_t pack_magnitude(int64_t magnitude, int common_exponent) {
  constexpr int normal_width = 1 + kFractionBits + kGuardBits;
  const int width = static_cast<int>(std::bit_width<uint64_t>(magnitude));
  const int result_exponent = common_exponent + width - normal_width;
  if (result_exponent >= kInfiniteExponent) return kInfinity;

  // However small, a denormal is rounded as if it were just under the smallest normal number. It
  // survives only by rounding up to that number.
  const int excess = width - (result_exponent > 0 ? normal_width : normal_width - 1);
  const int64_t guarded = excess > 0 ? shift_right_sticky(magnitude, excess) : magnitude << -excess;
  const int64_t odd = (guarded >> kGuardBits) & 1;
  const auto rounded = static_cast<uint32_t>((guarded + 3 + odd) >> kGuardBits);
  if (rounded < kSmallestNormal) return 0;
  // The leading one of `rounded` adds the last unit to the exponent.
  return (std::max(result_exponent - 1, 0) << kFractionBits) + rounded;
}

}  // namespace

uint32_t blackhole_multiply_add(uint32_t a, uint32_t b, uint32_t c) {
  const Term product{
      (a ^ b) & kSignBit, exponent(a) + exponent(b) - kExponentBias,
      shift_right_sticky(significand(a) * significand(b), kFractionBits - kGuardBits)};
  const Term addend{c & kSignBit, exponent(c), significand(c) << kGuardBits};

  if (is_nan(a) || is_nan(b) || is_nan(c)) return kQuietNan;
  if (is_infinite(a) || is_infinite(b)) {
    const bool cancels = is_infinite(c) && addend.sign != product.sign;
    return cancels || is_zero(a) || is_zero(b) ? kQuietNan : product.sign | kInfinity;
  }
  if (is_infinite(c)) return c;
  if (product.exponent >= kInfiniteExponent) return product.sign | kInfinity;

  const uint32_t zero = product.sign & addend.sign;
  if (product.exponent < 0 || product.magnitude == 0) return is_zero(c) ? zero : c;

  const int common_exponent = std::max(product.exponent, addend.exponent);
  const int64_t sum = product.aligned_to(common_exponent) + addend.aligned_to(common_exponent);
  if (sum == 0) return zero;
  return (sum < 0 ? kSignBit : 0) | pack_magnitude(std::abs(sum), common_exponent);
}

}  // namespace tensim::riscv
