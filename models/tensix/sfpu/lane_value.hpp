// The ways to read a lane's 32 bits: FP32, two's complement, or sign and magnitude.
#pragma once

#include "models/common/bits.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim::sfpu {

using datum::kExponent;
using datum::kMagnitude;
using datum::kSign;

inline constexpr unsigned kMantissaBits = 23;
inline constexpr uint32_t kImplicitOne = 1U << kMantissaBits;
inline constexpr uint32_t kMantissa = kImplicitOne - 1;
inline constexpr uint32_t kBias = 127;
inline constexpr uint32_t kSpecialExponent = 255;
inline constexpr uint32_t kInfinity = kExponent;

constexpr uint32_t fp32(float value) { return std::bit_cast<uint32_t>(value); }

constexpr bool is_negative(uint32_t value) { return (value & kSign) != 0; }
constexpr bool is_nan(uint32_t value) { return (value & kMagnitude) > kInfinity; }
constexpr uint32_t exponent_of(uint32_t value) { return bits(value, kMantissaBits, 8); }
constexpr uint32_t significand_of(uint32_t value) { return kImplicitOne | (value & kMantissa); }

// `value`, with the bits of `field` taken from `source`.
constexpr uint32_t with_field(uint32_t value, uint32_t field, uint32_t source) {
  return (value & ~field) | (source & field);
}

constexpr uint32_t flush_denormal(uint32_t value) {
  return datum::is_zero_or_denormal(value) ? value & kSign : value;
}

// No exponent is special: there are no zeros, denormals or infinities.
constexpr uint32_t widen_fp16(uint32_t half) { return datum::from_fp16(half) + datum::kRebias; }

constexpr uint32_t to_twos_complement(uint32_t value) {
  return is_negative(value) ? -(value & kMagnitude) : value;
}
// Also the way back, except that it pairs -0 with the most negative integer.
constexpr uint32_t to_sign_magnitude(uint32_t value) {
  return is_negative(value) ? kSign | -value : value;
}

// To the left, or for a negative distance to the right.
constexpr uint32_t shift_logically(uint32_t value, uint32_t distance) {
  return is_negative(distance) ? value >> (-distance % 32) : value << (distance % 32);
}

// The order of sign-magnitude integers, and so of floats: -NaN < -Inf < -0 < +0 < +Inf < +NaN.
constexpr bool precedes(uint32_t left, uint32_t right) {
  const auto rank = [](uint32_t value) { return is_negative(value) ? ~value : value | kSign; };
  return rank(left) < rank(right);
}

}  // namespace tensim::sfpu
