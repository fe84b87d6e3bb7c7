#include "models/tensix/pack/pack_conversion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/tensix/dest/dest_mapping.hpp"

namespace tensim {
namespace {

using namespace datum;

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

PackRow read_dest(DestReading reading, const DestRow* stored) {
  PackRow row;
  std::copy(stored->begin(), stored->end(), row.begin());
  if (reading == DestReading::fp16) {
    convert_each(row, from_dest_fp16);
  } else if (reading != DestReading::opaque) {
    convert_each(row, from_dest_bf16);
  }
  for (unsigned column = 0; reading == DestReading::fp32 && column < kColumns; ++column) {
    row[column] |= stored[kLowHalfDistance][column];
  }
  return row;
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

void convert_early(const PackConversion& conversion, EarlyConversion early, PackRow& row,
                   Noise& noise) {
  using enum EarlyConversion::Kind;
  if (early.flushes_first) convert_each(row, flushed);
  const auto round_up_by = [&](auto fraction) {
    convert_each(row, [&](uint32_t value) {
      return rounded(value, early.mantissa_bits, early.limit, fraction());
    });
  };
  switch (early.kind) {
    case none: return;
    case narrow: return convert_each(row, narrow_exponent);
    case truncate:
      return convert_each(row,
                          [=](uint32_t value) { return truncated(value, early.mantissa_bits); });
    case round:
      if (conversion.stochastic_early) return round_up_by([&] { return noise.next(); });
      return round_up_by([] { return kHalf; });
    case integer:
      return convert_each(row, [&](uint32_t value) { return to_8_bits(conversion, value); });
  }
}

void mask_edges(const PackConversion& conversion, uint16_t mask, PackRow& row) {
  for (unsigned column = 0; column < kColumns; ++column) {
    if (!bit(mask, column)) row[column] = conversion.masked_value();
  }
}

void apply_relu(const PackConversion& conversion, PackRow& row) {
  const uint32_t sign = conversion.intermediate == FormatCode::int16 ? 0x8000 : kSign;
  convert_each(row, [=](uint32_t value) { return (value & sign) != 0 ? 0 : value; });
  const uint32_t threshold = conversion.widened_relu_threshold();
  if (conversion.relu == Relu::above_threshold) {
    convert_each(row, [=](uint32_t value) { return value > threshold ? value : 0; });
  } else if (conversion.relu == Relu::capped) {
    // The cap sees only the top half of an FP32 datum.
    const uint32_t seen = conversion.intermediate == FormatCode::fp32 ? kBf16Bits : ~0U;
    convert_each(row,
                 [=](uint32_t value) { return (value & seen) > threshold ? threshold : value; });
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

void encode(LateConversion::Encoding encoding, PackRow& row) {
  using enum LateConversion::Encoding;
  switch (encoding) {
    case unchanged: return;
    case bf16: return convert_each(row, [](uint32_t value) { return value >> 16; });
    case tf32: return convert_each(row, [](uint32_t value) { return truncated(value, 10); });
    case fp16: return convert_each(row, to_fp16);
    case e5m2: return convert_each(row, [](uint32_t value) { return to_fp16(value) >> 8; });
    case e4m3: return convert_each(row, to_e4m3);
    case int8:
      return convert_each(row,
                          [](uint32_t value) { return (value >> 24 & 0x80) | (value & 0xFF); });
  }
}

}  // namespace

EarlyConversion PackConversion::early() const {
  using enum EarlyConversion::Kind;
  const bool is_narrow = has_narrow_exponent();
  const DestReading reading = intermediate == FormatCode::int16 ? DestReading::opaque
                              : is_narrow && !round_to_tf32     ? DestReading::fp16
                              : dest_32b                        ? DestReading::fp32
                                                                : DestReading::bf16;
  const auto reduce_to = [&](uint8_t mantissa_bits, uint32_t limit, bool flushes_first = false) {
    return EarlyConversion{reading, raw ? truncate : round, mantissa_bits, limit, flushes_first};
  };
  if (is_narrow && round_to_tf32) return {reading, narrow};
  switch (intermediate) {
    case FormatCode::fp32:
    case FormatCode::tf32:
      if (raw || (intermediate == FormatCode::fp32 && !round_to_tf32)) return {reading};
      return reduce_to(10, kExponent);
    case FormatCode::bf16:
      return reduce_to(round_to_tf32 && out == FormatCode::fp16 ? 10 : 7, kExponent);
    // A BF16 denormal is gone before it can round up to the smallest normal.
    case FormatCode::bfp8: return reduce_to(raw ? 7 : 6, kExponent, !dest_32b && !raw);
    case FormatCode::fp16: return reduce_to(10, is_narrow ? kLargestFp16 : kExponent);
    case FormatCode::bfp8a: return reduce_to(raw ? 7 : 6, truncated(kLargestFp16, 6));
    case FormatCode::fp8: return {reading, truncate, 2};
    case FormatCode::int8: return {reading, integer};
    default: return {reading};
  }
}

LateConversion PackConversion::late() const {
  using enum LateConversion::Encoding;
  const FormatTraits& from = traits_of(intermediate);
  const FormatTraits& to = traits_of(out);
  LateConversion late{.exponent_threshold = from.integer ? uint8_t{0} : exponent_threshold};
  if (from.integer || to.integer) {
    if (out == FormatCode::int8) late.encoding = int8;
    return late;
  }
  const bool is_narrow = from.five_bit_exponent || to.five_bit_exponent;
  late.narrows = is_narrow && !has_narrow_exponent();
  late.widens = is_narrow && !to.five_bit_exponent;

  // Denormals do not survive a loss of mantissa bits.
  if (to.shares_exponent || out == FormatCode::bf16) {
    late.flushes = is_narrow || from.bits == 32;
    if (out == FormatCode::bf16) late.encoding = bf16;
  } else if (out == FormatCode::tf32) {
    late.encoding = tf32;
  } else if (out == FormatCode::fp16) {
    late.encoding = fp16;
  } else if (out == FormatCode::fp8) {
    late.flushes = !fp8_is_e4m3 && intermediate != FormatCode::fp8;
    late.encoding = fp8_is_e4m3 ? e4m3 : e5m2;
  }
  return late;
}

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

PackRow PackConversion::from_dest(const DestRow* stored, uint16_t edge_mask, Noise& noise) const {
  const EarlyConversion first = early();
  PackRow row = read_dest(first.reading, stored);
  convert_early(*this, first, row, noise);
  if (edge_mask != kNoEdges) mask_edges(*this, edge_mask, row);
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
  const LateConversion steps = late();
  if (steps.exponent_threshold != 0) {
    convert_each(row, [=](uint32_t value) {
      return bits(value, 23, 8) < steps.exponent_threshold ? 0 : value;
    });
  }
  if (steps.narrows) convert_each(row, narrow_exponent);
  if (steps.widens) convert_each(row, widen_exponent);
  if (steps.flushes) convert_each(row, flushed);
  encode(steps.encoding, row);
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
