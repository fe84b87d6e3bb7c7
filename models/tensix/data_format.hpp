// The 4-bit format codes of the configuration, and the bit layouts that datums take inside Tensix.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "models/memory/line.hpp"

namespace tensim {

enum class FormatCode : uint8_t {
  fp32 = 0,
  fp16 = 1,
  bfp8a = 2,
  bfp4a = 3,
  tf32 = 4,
  bf16 = 5,
  bfp8 = 6,
  bfp4 = 7,
  int32 = 8,
  int16 = 9,
  fp8 = 10,
  bfp2a = 11,
  int8 = 14,
  bfp2 = 15,
};

struct FormatTraits {
  std::string_view name;
  uint8_t bits;  // Per datum in L1; 0 for a code with no meaning.
  bool shares_exponent;
  bool five_bit_exponent;
  bool integer;
};

namespace detail {
inline constexpr std::array<FormatTraits, 16> kFormatTraits = {{
    {"FP32", 32, false, false, false},
    {"FP16", 16, false, true, false},
    {"BFP8a", 8, true, true, false},
    {"BFP4a", 4, true, true, false},
    {"TF32", 32, false, false, false},
    {"BF16", 16, false, false, false},
    {"BFP8", 8, true, false, false},
    {"BFP4", 4, true, false, false},
    {"INT32", 32, false, false, true},
    {"INT16", 16, false, false, true},
    {"FP8", 8, false, true, false},
    {"BFP2a", 2, true, true, false},
    {"format 12", 0, false, false, false},
    {"format 13", 0, false, false, false},
    {"INT8", 8, false, true, true},
    {"BFP2", 2, true, false, false},
}};
}  // namespace detail

constexpr const FormatTraits& traits_of(FormatCode code) {
  return detail::kFormatTraits[static_cast<unsigned>(code)];
}

// Address strides are in bytes, and count a datum narrower than a byte as one.
constexpr unsigned stride_bytes_of(FormatCode code) {
  return traits_of(code).bits > 8 ? traits_of(code).bits / 8 : 1;
}
constexpr uint32_t datums_in(uint32_t stride_bytes, FormatCode code) {
  return stride_bytes >> traits_of(code).bits / 16;
}

// Between L1 and DEST a datum is handled "widened": laid out as a float, with the sign in bit 31,
// the exponent ending at bit 23 and the mantissa below it. A 5-bit exponent keeps its own bias.
namespace datum {

inline constexpr uint32_t kSign = 0x80000000;
inline constexpr uint32_t kMagnitude = 0x7FFFFFFF;
inline constexpr uint32_t kExponent = 0x7F800000;
inline constexpr uint32_t kSrcBits = 0xFFFFE000;
inline constexpr uint32_t kBf16Bits = 0xFFFF0000;
inline constexpr uint32_t kLargestFp16 = 0x0FFFE000;
// The difference between the 8-bit and the 5-bit exponent bias.
inline constexpr uint32_t kRebias = 112U << 23;

constexpr bool is_zero_or_denormal(uint32_t value) { return (value & kExponent) == 0; }
constexpr uint32_t flushed(uint32_t value) { return is_zero_or_denormal(value) ? 0 : value; }

template <size_t kCount, typename Convert>
void convert_each(std::array<uint32_t, kCount>& datums, Convert convert) {
  for (uint32_t& value : datums) value = convert(value);
}

constexpr uint32_t from_fp16(uint32_t half) {
  return (half & 0x8000) << 16 | (half & 0x7FFF) << 13;
}
constexpr uint32_t to_fp16(uint32_t value) {
  return (value & kSign) >> 16 | (value & kLargestFp16) >> 13;
}

// Truncates, and saturates what a 5-bit exponent cannot hold.
constexpr uint32_t narrow_exponent(uint32_t value) {
  const uint32_t magnitude = value & kMagnitude & kSrcBits;
  if (magnitude < kRebias) return value & kSign;
  return (value & kSign) |
         (magnitude - kRebias > kLargestFp16 ? kLargestFp16 : magnitude - kRebias);
}

// DEST keeps the mantissa above the exponent. A 32-bit datum's high half has the BF16 layout.
constexpr uint32_t from_dest_bf16(uint32_t stored) {
  return (stored & 0x8000) << 16 | (stored & 0xFF) << 23 | (stored & 0x7F00) << 8;
}
constexpr uint16_t to_dest_bf16(uint32_t value) {
  return (value >> 16 & 0x8000) | (value >> 8 & 0x7F00) | (value >> 23 & 0xFF);
}
constexpr uint32_t from_dest_fp16(uint32_t stored) {
  return (stored & 0x8000) << 16 | (stored & 0x1F) << 23 | (stored & 0x7FE0) << 8;
}
constexpr uint16_t to_dest_fp16(uint32_t value) {
  return (value >> 16 & 0x8000) | (value >> 8 & 0x7FE0) | (value >> 23 & 0x1F);
}

}  // namespace datum
}  // namespace tensim
