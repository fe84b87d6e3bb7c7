// Rounding, casts and Blackhole's approximations.
#include <algorithm>
#include <cmath>

#include "models/tensix/sfpu/datapath.hpp"

namespace tensim::sfpu {
namespace {

// ---- SFP_STOCH_RND ----
// A magnitude goes up when its discarded part, as a 23-bit fraction, is at least a threshold. So
// ties go away from zero, a threshold of zero moves exact values, and "to zero" is not always.

struct IntegerRange {
  uint32_t largest;
  bool is_signed;
};
constexpr IntegerRange kUint8{255, false};
constexpr IntegerRange kInt8{127, true};
constexpr IntegerRange kUint16{65535, false};
constexpr IntegerRange kInt16{32767, true};

uint32_t shorten_mantissa(uint32_t value, unsigned kept_bits, uint32_t threshold) {
  const uint32_t unit = 1U << (kMantissaBits - kept_bits);
  const uint32_t discarded = value & (unit - 1);
  const uint32_t rounded = value - discarded + (discarded >= threshold >> kept_bits ? unit : 0);
  if (datum::is_zero_or_denormal(value)) return 0;
  return exponent_of(value) == kSpecialExponent ? value & ~kMantissa : rounded;
}

// `fixed_point` has 23 bits of fraction. The result is sign and magnitude, and never -0.
uint32_t round_into(IntegerRange range, uint32_t sign, uint64_t fixed_point, uint32_t threshold) {
  const uint64_t rounded =
      (fixed_point >> kMantissaBits) + ((fixed_point & kMantissa) >= threshold ? 1 : 0);
  const auto magnitude = static_cast<uint32_t>(std::min<uint64_t>(rounded, range.largest));
  return range.is_signed && magnitude != 0 ? sign | magnitude : magnitude;
}

uint32_t float_to_integer(uint32_t value, IntegerRange range, uint32_t threshold) {
  constexpr uint32_t kExponentOfHalf = kBias - 1;
  constexpr uint32_t kSaturatingShift = 17;
  if (exponent_of(value) < kExponentOfHalf) return 0;
  const uint32_t shift = std::min(exponent_of(value) - kExponentOfHalf, kSaturatingShift);
  return round_into(range, value & kSign, uint64_t{significand_of(value)} << shift >> 1, threshold);
}

uint32_t descale_integer(uint32_t value, uint32_t shift, IntegerRange range, uint32_t threshold) {
  const uint64_t fixed_point = uint64_t{value & kMagnitude} << kMantissaBits >> shift % 32;
  return round_into(range, value & kSign, fixed_point, threshold);
}

// ---- SFPCAST ----

// `rounds_up` is given the magnitude with its leading one in bit 31, of which a float keeps 24
// bits.
template <typename RoundsUp>
uint32_t integer_to_float(uint32_t value, RoundsUp rounds_up) {
  const uint32_t magnitude = value & kMagnitude;
  if (magnitude == 0) return value;
  const uint32_t leading_bit = std::bit_width(magnitude) - 1;
  const uint32_t normal = magnitude << (31 - leading_bit);
  const uint32_t truncated = (kBias + leading_bit) << kMantissaBits | (normal >> 8 & kMantissa);
  return (value & kSign) | (truncated + (rounds_up(normal) ? 1 : 0));
}

uint32_t to_nearest_float(uint32_t value) {
  return integer_to_float(
      value, [](uint32_t normal) { return bits(normal, 0, 8) + bits(normal, 8, 1) > 0x80; });
}

uint32_t to_float_at_random(uint32_t value, uint32_t random) {
  return integer_to_float(
      value, [=](uint32_t normal) { return bits(normal, 1, 7) > bits(random, 10, 7); });
}

// ---- SFPARECIP ----
// The hardware has tables over the top seven bits of the mantissa, which these formulas reproduce.

// The reciprocal of the middle of each interval, to the nearest of eight significant bits.
uint32_t approximate_reciprocal(uint32_t magnitude) {
  constexpr uint32_t kExponentSum = 2 * kBias - 1;
  if (datum::is_zero_or_denormal(magnitude)) return kInfinity;
  if (exponent_of(magnitude) >= kExponentSum) return 0;
  const uint32_t middle = significand_of(magnitude) >> 15 | 1;
  const uint32_t significand = (0x10000 + middle / 2) / middle;
  return (kExponentSum - exponent_of(magnitude)) << kMantissaBits | bits(significand, 0, 7) << 16;
}

// The exponential of the start of each interval, truncated; the input's low half passes through.
uint32_t approximate_exponential(uint32_t magnitude) {
  if (datum::is_zero_or_denormal(magnitude)) return fp32(1.0F);
  const double start = std::bit_cast<float>(magnitude & datum::kBf16Bits);
  const double result = start < 0x1p-6 ? 1 + 0x1p-7 : start < 2 ? std::exp(start) : 4;
  return with_field(magnitude, datum::kBf16Bits, fp32(static_cast<float>(result)));
}

}  // namespace

// SFP_STOCH_RND. The generator steps in every rounding mode.
void Datapath::round(const Operation& op) {
  constexpr unsigned kToNearest = 0;
  constexpr unsigned kToZero = 2;
  constexpr unsigned kImmediateShift = 8;
  const isa::SFP_STOCH_RND operands{op.word};
  const Lanes random = prng_.draw(enabled_);
  const Lanes thresholds = operands.rnd_mode() == kToNearest ? broadcast(kImplicitOne / 2)
                           : operands.rnd_mode() == kToZero
                               ? broadcast(kMantissa)
                               : lanewise([](uint32_t x) { return x & kMantissa; }, random);

  const auto each = [&](auto convert) {
    write_result(op, lanewise(convert, registers_[op.vc], thresholds));
  };
  const auto shorten = [&](unsigned kept_bits) {
    each([=](uint32_t x, uint32_t threshold) { return shorten_mantissa(x, kept_bits, threshold); });
  };
  const auto from_float = [&](IntegerRange range) {
    each([=](uint32_t x, uint32_t threshold) { return float_to_integer(x, range, threshold); });
  };
  const auto from_integer = [&](IntegerRange range) {
    const Lanes shifts =
        op.has(kImmediateShift) ? broadcast(operands.imm8_math()) : registers_[op.vb];
    write_result(op, by_lane([&](unsigned lane) {
                   return descale_integer(registers_[op.vc][lane], shifts[lane], range,
                                          thresholds[lane]);
                 }));
  };
  switch (bits(op.modifier, 0, 3)) {
    case 0: return shorten(10);
    case 1: return shorten(7);
    case 2: return from_float(kUint8);
    case 3: return from_float(kInt8);
    case 4: return from_integer(kUint8);
    case 5: return from_integer(kInt8);
    case 6: return from_float(kUint16);
    default: return from_float(kInt16);
  }
}

// SFPCAST
void Datapath::cast(const Operation& op) {
  const Lanes& c = registers_[op.vc];
  switch (bits(op.modifier, 0, 2)) {
    case 0: return write_result(op, lanewise<to_nearest_float>(c));
    case 1: return write_result(op, lanewise<to_float_at_random>(c, prng_.draw(enabled_)));
    case 2: return absolute_value(op, false);  // A hardware bug: it was meant to convert.
    default: return write_result(op, lanewise<to_sign_magnitude>(c));
  }
}

// SFPARECIP
[[gnu::noinline]] void Datapath::approximate(const Operation& op) {
  constexpr unsigned kReciprocal = 0;
  constexpr unsigned kReciprocalWhereVbIsNegative = 1;
  const auto convert = [&](uint32_t b, uint32_t c) {
    switch (op.modifier) {
      case kReciprocal: return (c & kSign) | approximate_reciprocal(c & kMagnitude);
      case kReciprocalWhereVbIsNegative:
        return is_negative(b) ? approximate_reciprocal(c & kMagnitude) : c;
      default: return (c & kSign) | approximate_exponential(c & kMagnitude);
    }
  };
  write_result(op, lanewise(convert, registers_[op.vb], registers_[op.vc]));
}

}  // namespace tensim::sfpu
