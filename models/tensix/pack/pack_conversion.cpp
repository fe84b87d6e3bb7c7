#include "models/tensix/pack/pack_conversion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {
namespace {

using namespace datum;

template <typename Convert>
void for_each(PackRow& row, Convert convert) {
  for (uint32_t& value : row) value = convert(value);
}

uint32_t flushed(uint32_t value) { return is_zero_or_denormal(value) ? 0 : value; }

uint32_t truncated(uint32_t value, unsigned mantissa_bits) {
  return value & ~0U << (23 - mantissa_bits);
}

constexpr uint32_t kHalf = 1U << 31;

// Adds `fraction` / 2^32 of the last place kept, and truncates. Nothing exceeds `limit`, so a NaN
// becomes infinity.
uint32_t rounded(uint32_t value, unsigned mantissa_bits, uint32_t limit, uint32_t fraction) {
  const uint32_t magnitude =
      std::min(value & kMagnitude, limit) + (fraction >> (9 + mantissa_bits));
  return flushed(truncated((value & kSign) | magnitude, mantissa_bits));
}

// Whether datums carry a 5-bit exponent between the early and the late conversion. FP32 on its way
// to FP16 narrows only after ReLU.
bool has_narrow_exponent(const PackConversion& conversion) {
  const FormatTraits& format = traits_of(conversion.intermediate);
  return format.five_bit_exponent && !format.integer && !conversion.dest_32b;
}

void read_dest(const PackConversion& conversion, const DestRow& high, const DestRow& low,
               PackRow& row) {
  std::copy(high.begin(), high.end(), row.begin());
  if (conversion.intermediate == FormatCode::int16) return;
  if (has_narrow_exponent(conversion) && !conversion.round_to_tf32)
    return for_each(row, from_dest_fp16);
  for_each(row, from_dest_bf16);
  if (!conversion.dest_32b) return;
  for (unsigned column = 0; column < kColumns; ++column) row[column] |= low[column];
}

// Sign and magnitude stay where INT32 has them.
uint32_t to_8_bits(const PackConversion& conversion, uint32_t value) {
  const uint32_t largest = conversion.int8_is_unsigned ? 255 : 127;
  const uint32_t sign = conversion.int8_is_unsigned ? 0 : value & kSign;
  if (conversion.raw) return sign | (value & largest);
  if (conversion.int8_is_unsigned && (value & kSign) != 0) return 0;
  const unsigned shift = conversion.integer_shift;
  return sign | std::min(((value & kMagnitude) + (1U << shift >> 1)) >> shift, largest);
}

void convert_early(const PackConversion& conversion, PackRow& row, Noise& noise) {
  const auto reduce_to = [&](unsigned mantissa_bits, uint32_t limit) {
    if (conversion.raw) {
      for_each(row, [=](uint32_t value) { return truncated(value, mantissa_bits); });
    } else if (conversion.stochastic_early) {
      for_each(row,
               [&](uint32_t value) { return rounded(value, mantissa_bits, limit, noise.next()); });
    } else {
      for_each(row, [=](uint32_t value) { return rounded(value, mantissa_bits, limit, kHalf); });
    }
  };
  const bool narrow = has_narrow_exponent(conversion);
  if (narrow && conversion.round_to_tf32) return for_each(row, narrow_exponent);
  switch (conversion.intermediate) {
    case FormatCode::fp32:
    case FormatCode::tf32:
      if (conversion.raw) return;
      if (conversion.round_to_tf32 || conversion.intermediate == FormatCode::tf32)
        reduce_to(10, kExponent);
      return;
    case FormatCode::bf16:
      return reduce_to(conversion.round_to_tf32 && conversion.out == FormatCode::fp16 ? 10 : 7,
                       kExponent);
    case FormatCode::bfp8:
      // A BF16 denormal is gone before it can round up to the smallest normal.
      if (!conversion.dest_32b && !conversion.raw) for_each(row, flushed);
      return reduce_to(conversion.raw ? 7 : 6, kExponent);
    case FormatCode::fp16: return reduce_to(10, narrow ? kLargestFp16 : kExponent);
    case FormatCode::bfp8a: return reduce_to(conversion.raw ? 7 : 6, truncated(kLargestFp16, 6));
    case FormatCode::fp8: return for_each(row, [](uint32_t value) { return truncated(value, 2); });
    case FormatCode::int8:
      return for_each(row, [&](uint32_t value) { return to_8_bits(conversion, value); });
    default: return;
  }
}

void mask_edges(const PackConversion& conversion, uint16_t mask, PackRow& row) {
  const uint32_t minus_infinity =
      kSign | (has_narrow_exponent(conversion) ? kLargestFp16 : kExponent);
  for (unsigned column = 0; column < kColumns; ++column) {
    if (!bit(mask, column)) row[column] = conversion.mask_to_minus_infinity ? minus_infinity : 0;
  }
}

void apply_relu(const PackConversion& conversion, PackRow& row) {
  const uint32_t sign = conversion.intermediate == FormatCode::int16 ? 0x8000 : kSign;
  for_each(row, [=](uint32_t value) { return (value & sign) != 0 ? 0 : value; });
  const uint32_t threshold = has_narrow_exponent(conversion)
                                 ? from_fp16(conversion.relu_threshold)
                                 : uint32_t{conversion.relu_threshold} << 16;
  if (conversion.relu == Relu::above_threshold) {
    for_each(row, [=](uint32_t value) { return value > threshold ? value : 0; });
  } else if (conversion.relu == Relu::capped) {
    // The cap sees only the top half of an FP32 datum.
    const uint32_t seen = conversion.intermediate == FormatCode::fp32 ? kBf16Bits : ~0U;
    for_each(row, [=](uint32_t value) { return (value & seen) > threshold ? threshold : value; });
  }
}

// A denormal keeps its zero exponent, and with it the wrong value.
uint32_t widen_exponent(uint32_t value) {
  return is_zero_or_denormal(value) ? value : value + kRebias;
}

uint32_t to_e4m3(uint32_t value) {
  constexpr uint32_t kRebiasFromFp16 = 8;
  const uint32_t sign = value >> 24 & 0x80;
  const uint32_t exponent = bits(value, 23, 5);
  if (exponent <= kRebiasFromFp16) return sign;
  if (exponent - kRebiasFromFp16 > 15) return sign | 0x7F;
  return sign | (exponent - kRebiasFromFp16) << 3 | bits(value, 20, 3);
}

void convert_late(const PackConversion& conversion, PackRow& row) {
  const FormatCode out = conversion.out;
  if (traits_of(conversion.intermediate).integer || traits_of(out).integer) {
    if (out == FormatCode::int8)
      for_each(row, [](uint32_t value) { return (value >> 24 & 0x80) | (value & 0xFF); });
    return;
  }
  bool narrow = has_narrow_exponent(conversion);
  if (!narrow &&
      (traits_of(conversion.intermediate).five_bit_exponent || traits_of(out).five_bit_exponent)) {
    for_each(row, narrow_exponent);
    narrow = true;
  }
  if (narrow && !traits_of(out).five_bit_exponent) for_each(row, widen_exponent);

  // Denormals do not survive a loss of mantissa bits.
  const bool wider_than_bf16 = narrow || traits_of(conversion.intermediate).bits == 32;
  if (traits_of(out).shares_exponent || out == FormatCode::bf16) {
    if (wider_than_bf16) for_each(row, flushed);
    if (out == FormatCode::bf16) for_each(row, [](uint32_t value) { return value >> 16; });
  } else if (out == FormatCode::tf32) {
    for_each(row, [](uint32_t value) { return truncated(value, 10); });
  } else if (out == FormatCode::fp16) {
    for_each(row, to_fp16);
  } else if (out == FormatCode::fp8 && conversion.fp8_is_e4m3) {
    for_each(row, to_e4m3);
  } else if (out == FormatCode::fp8) {
    const bool exact = conversion.intermediate == FormatCode::fp8;
    for_each(row, [=](uint32_t value) { return to_fp16(exact ? value : flushed(value)) >> 8; });
  }
}

}  // namespace

void PackConversion::validate() const {
  const FormatTraits& middle = traits_of(intermediate);
  const FormatTraits& last = traits_of(out);
  const bool bitcast = middle.bits == 32 && last.bits == 32;
  const bool late_exists =
      last.bits != 0 && (intermediate == out || bitcast || (!middle.integer && !last.integer));
  const bool needs_fp16_dest = intermediate == FormatCode::bfp8a || intermediate == FormatCode::fp8;
  const bool early_exists =
      middle.bits >= 8 && (dest_32b ? !needs_fp16_dest : intermediate != FormatCode::int32);
  if (!early_exists || !late_exists) {
    throw_undefined(fmt::format("the packer cannot convert {}-bit DEST through {} to {}",
                                dest_32b ? 32 : 16, middle.name, last.name));
  }
  if (relu >= Relu::above_threshold && (middle.integer || bit(relu_threshold, 15))) {
    throw_undefined("a ReLU threshold that is negative or applied to integers");
  }
}

PackRow PackConversion::from_dest(const DestRow& high, const DestRow& low, uint16_t edge_mask,
                                  Noise& noise) const {
  PackRow row;
  read_dest(*this, high, low, row);
  convert_early(*this, row, noise);
  if (edge_mask != 0xFFFF) mask_edges(*this, edge_mask, row);
  if (relu != Relu::off) apply_relu(*this, row);
  return row;
}

// A block format's datums are read with no exponent.
uint32_t PackConversion::from_l1(uint32_t raw) const {
  switch (intermediate) {
    case FormatCode::bf16: return raw << 16;
    case FormatCode::fp16: return from_fp16(raw);
    case FormatCode::fp8: return from_fp16(raw << 8);
    case FormatCode::bfp8:
    case FormatCode::bfp8a: return (raw & 0x80) << 24 | (raw & 0x7F) << 16;
    default: return raw;
  }
}

void PackConversion::finish(PackRow& row) const {
  if (exponent_threshold != 0 && !traits_of(intermediate).integer) {
    for_each(row, [this](uint32_t value) {
      return bits(value, 23, 8) < exponent_threshold ? 0 : value;
    });
  }
  convert_late(*this, row);
}

// The magnitudes are rounded to seven bits and then truncated to their width. A sign on a zero
// magnitude would mean minus infinity, so it is dropped.
uint8_t share_exponent(PackRow& row, unsigned count, unsigned width, Noise* noise) {
  uint32_t shared = 0;
  for (unsigned i = 0; i < count; ++i) shared = std::max(shared, bits(row[i], 23, 8));
  for (unsigned i = 0; i < count; ++i) {
    const uint32_t exponent = bits(row[i], 23, 8);
    const uint32_t significand = (exponent != 0 ? 0x80 : 0) | bits(row[i], 16, 7);
    const uint32_t aligned = significand << 7 >> std::min(shared - exponent, 15U);
    const uint32_t fraction = (noise != nullptr ? noise->next() : kHalf) >> 24;
    const uint32_t magnitude = std::min((aligned + fraction) >> 8, 127U) >> (8 - width);
    row[i] = magnitude == 0 ? 0 : row[i] >> 31 << (width - 1) | magnitude;
  }
  return shared;
}

}  // namespace tensim
