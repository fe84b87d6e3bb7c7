#include "models/riscv/extensions/float_format.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/riscv/extensions/multiply_add.hpp"

// A double holds every value here exactly, as a normal number, and no step below rounds. So the
// host's rounding and flush-to-zero modes cannot change a result.
namespace tensim::riscv {
namespace {

constexpr FloatFormat kFp32{8, 23};
constexpr uint32_t kCfg0EnableBf16 = 1U << 30;
constexpr uint32_t kCfg0Bf16RoundsToNearest = 1U << 31;

int64_t round_magnitude(double magnitude, Rounding rounding) {
  const auto whole = static_cast<int64_t>(magnitude);
  const double rest = magnitude - static_cast<double>(whole);
  if (rest == 0 || rounding == Rounding::toward_zero) return whole;
  if (rounding == Rounding::to_odd) return whole | 1;
  return whole + (rest == 0.5 ? whole % 2 : rest > 0.5);
}

}  // namespace

int64_t to_integer(double value, unsigned width, bool is_signed, Rounding rounding) {
  const int64_t count = int64_t{1} << width;
  const int64_t least = is_signed ? -count / 2 : 0;
  const int64_t greatest = least + count - 1;
  if (std::isnan(value)) return greatest;
  const int64_t magnitude = round_magnitude(std::min(std::abs(value), 0x1p32), rounding);
  return std::clamp(value < 0 ? -magnitude : magnitude, least, greatest);
}

FloatFormat FloatFormat::of_width(unsigned width, uint32_t cfg0) {
  if (width == 32) return kFp32;
  if (!(cfg0 & kCfg0EnableBf16)) return {5, 10};
  return {8, 7, cfg0 & kCfg0Bf16RoundsToNearest ? Rounding::nearest_even : Rounding::toward_zero};
}

uint32_t FloatFormat::box(uint32_t bits) const { return width() == 32 ? bits : bits | 0xffff'0000; }

uint32_t FloatFormat::unbox(uint32_t register_value) const {
  if (width() == 32) return register_value;
  return box(register_value) == register_value ? register_value & 0xffff : quiet_nan();
}

double FloatFormat::value(uint32_t bits) const {
  if (magnitude(bits) > infinity()) return std::numeric_limits<double>::quiet_NaN();
  const double sign = bits & sign_bit() ? -1 : 1;
  if (magnitude(bits) == infinity()) return sign * std::numeric_limits<double>::infinity();
  const int exponent = static_cast<int>(magnitude(bits) >> fraction_bits);
  const uint32_t significand = bits % smallest_normal() + (exponent > 0 ? smallest_normal() : 0);
  return sign * std::ldexp(significand, std::max(exponent, 1) - bias() - fraction_bits);
}

uint32_t FloatFormat::encode(double value) const {
  if (std::isnan(value)) return quiet_nan();
  const uint32_t sign = std::signbit(value) ? sign_bit() : 0;
  if (std::isinf(value)) return sign | infinity();
  if (value == 0) return sign;
  const int exponent = std::max(std::ilogb(value) + bias(), 1);
  const int64_t significand =
      round_magnitude(std::ldexp(std::abs(value), fraction_bits + bias() - exponent), rounding);
  // The significand's leading one, or its carry, adds to the exponent field.
  const int64_t bits = (int64_t{exponent - 1} << fraction_bits) + significand;
  const uint32_t overflow = rounding == Rounding::nearest_even ? infinity() : infinity() - 1;
  return sign | std::min<int64_t>(bits, overflow);
}

uint32_t FloatFormat::choose(uint32_t a, uint32_t b, bool greater) const {
  const double first = value(a);
  const double second = value(b);
  if (std::isnan(first)) return std::isnan(second) ? quiet_nan() : b;
  if (std::isnan(second)) return a;
  const bool first_is_less = first == second ? std::signbit(first) : first < second;
  return first_is_less == greater ? b : a;
}

uint32_t FloatFormat::class_bit(uint32_t bits) const {
  const uint32_t size = magnitude(bits);
  if (size > infinity()) return size >= quiet_nan() ? 1U << 9 : 1U << 8;
  // Zero, denormal, normal and infinite count outwards from bits 3 and 4.
  const int rank = (size > 0) + (size >= smallest_normal()) + (size == infinity());
  return 1U << (bits & sign_bit() ? 3 - rank : 4 + rank);
}

uint32_t FloatFormat::flush_denormal(uint32_t bits) const {
  return magnitude(bits) < smallest_normal() ? bits & sign_bit() : bits;
}

uint32_t FloatFormat::widen(uint32_t bits) const {
  return kFp32.encode(value(flush_denormal(bits)));
}

uint32_t FloatFormat::multiply_add(uint32_t a, uint32_t b, uint32_t c) const {
  if (width() == 32) return blackhole_multiply_add(a, b, c);
  return flush_denormal(encode(kFp32.value(blackhole_multiply_add(widen(a), widen(b), widen(c)))));
}

uint32_t FloatFormat::compute(FloatOperation operation, uint32_t a, uint32_t b, uint32_t c) const {
  using enum FloatOperation;
  const uint32_t sign = sign_bit();
  switch (operation) {
    case madd: return multiply_add(a, b, c);
    case msub: return multiply_add(a, b, c ^ sign);
    case nmsub: return multiply_add(a ^ sign, b, c);
    case nmadd: return multiply_add(a ^ sign, b, c ^ sign);
    case add: return multiply_add(a, one(), b);
    case sub: return multiply_add(a, one(), b ^ sign);
    case mul: return multiply_add(a, b, (a ^ b) & sign);
    case sgnj: return magnitude(a) | (b & sign);
    case sgnjn: return magnitude(a) | (~b & sign);
    case sgnjx: return a ^ (b & sign);
    case min: return choose(a, b, false);
    case max: return choose(a, b, true);
    case le: return value(a) <= value(b);
    case lt: return value(a) < value(b);
    case eq: return value(a) == value(b);
    case ne: return value(a) != value(b);
    case classify: break;
  }
  return class_bit(a);
}

}  // namespace tensim::riscv
