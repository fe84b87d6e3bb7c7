#include "models/tensix/pack/l1_accumulate.hpp"

#include <cmath>
#include <string>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {
namespace {

using namespace datum;

constexpr uint32_t kQuietNan = 0x7FC00000;

uint32_t keeping_only_sign_of_denormal(uint32_t value) {
  return is_zero_or_denormal(value) ? value & kSign : value;
}
bool is_nan(uint32_t value) { return (value & kMagnitude) > kExponent; }

uint32_t add_fp32(uint32_t held, uint32_t packed) {
  const auto sum =
      std::bit_cast<uint32_t>(std::bit_cast<float>(keeping_only_sign_of_denormal(held)) +
                              std::bit_cast<float>(keeping_only_sign_of_denormal(packed)));
  return is_nan(sum) ? kQuietNan : keeping_only_sign_of_denormal(sum);
}

// Rounds a float's bits to nearest even, dropping `dropped` of them.
uint32_t shift_rounding_to_even(uint32_t value, unsigned dropped) {
  return (value + (1U << (dropped - 1)) - 1 + (value >> dropped & 1)) >> dropped;
}

// A NaN counts as a finite number: in L1 as one that outweighs every other, from the packer as the
// one that its bits would mean if the exponent went on. A float sum has enough spare bits to round
// like the exact one.
uint16_t add_bf16(uint16_t held_bits, uint16_t packed_bits) {
  const uint32_t held = uint32_t{held_bits} << 16;
  const uint32_t packed = uint32_t{packed_bits} << 16;
  const auto infinity_like = [](uint32_t value) { return ((value & kSign) | kExponent) >> 16; };
  if (is_nan(held)) return infinity_like((packed & kMagnitude) == kExponent ? packed : held);
  if (!is_nan(packed)) return shift_rounding_to_even(add_fp32(held, packed), 16);
  if ((held & kMagnitude) == kExponent) return held_bits;
  // Halve both to bring the NaN into range, and double the sum.
  const float half_sum = std::bit_cast<float>(packed - (1U << 23)) + std::bit_cast<float>(held) / 2;
  return shift_rounding_to_even(std::bit_cast<uint32_t>(half_sum * 2), 16);
}

// FP16 has no infinity here: results saturate, and two corner cases saturate where they should
// vanish.
uint16_t add_fp16(uint16_t held, uint16_t packed) {
  constexpr uint32_t kSaturated = 0x7FFF;
  const auto as_float = [](uint32_t half) {
    const uint32_t value = from_fp16(half);
    return is_zero_or_denormal(value) ? value : value + kRebias;
  };
  const uint32_t sum = add_fp32(as_float(held), as_float(packed));
  const uint32_t sign = (sum & kSign) >> 16;
  const uint32_t magnitude = sum & kMagnitude;
  if (magnitude == 0) return sign | (bits(held, 10, 5) >= 30 ? kSaturated : 0);
  if (magnitude < kRebias) return sign | kSaturated;
  if (is_zero_or_denormal(magnitude - kRebias)) return sign;
  return sign | std::min(shift_rounding_to_even(magnitude - kRebias, 13), kSaturated);
}

// Sign and magnitude, saturating.
uint32_t add_int32(uint32_t held, uint32_t packed) {
  const auto value_of = [](uint32_t bits) {
    const int64_t magnitude = bits & kMagnitude;
    return (bits & kSign) != 0 ? -magnitude : magnitude;
  };
  const int64_t sum = value_of(held) + value_of(packed);
  return (sum < 0 ? kSign : 0) |
         static_cast<uint32_t>(std::min<int64_t>(std::abs(sum), kMagnitude));
}

template <typename Datum, Datum (*kAdd)(Datum, Datum)>
void add_all(std::span<const uint8_t> held, std::span<uint8_t> packed) {
  for (size_t at = 0; at + sizeof(Datum) <= packed.size(); at += sizeof(Datum)) {
    const Datum sum = kAdd(load_as<Datum>(&held[at]), load_as<Datum>(&packed[at]));
    std::memcpy(&packed[at], &sum, sizeof sum);
  }
}

}  // namespace

void accumulate_in_l1(FormatCode format, std::span<const uint8_t> held, std::span<uint8_t> packed) {
  switch (format) {
    case FormatCode::fp32: return add_all<uint32_t, add_fp32>(held, packed);
    case FormatCode::bf16: return add_all<uint16_t, add_bf16>(held, packed);
    case FormatCode::fp16: return add_all<uint16_t, add_fp16>(held, packed);
    case FormatCode::int32: return add_all<uint32_t, add_int32>(held, packed);
    default: throw_not_modelled("L1 accumulation of " + std::string(traits_of(format).name));
  }
}

}  // namespace tensim
