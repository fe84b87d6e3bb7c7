#include "models/tensix/unpack/unpack_conversion.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"

namespace tensim {
namespace {

using namespace datum;

uint32_t from_e5m2(uint32_t byte) {
  // On Blackhole the largest magnitude stays the largest.
  return from_fp16(byte << 8 | ((byte & 0x7F) == 0x7F ? 0xFF : 0));
}

uint32_t from_e4m3(uint32_t byte) {
  constexpr uint32_t kRebiasToFp16 = 8 << 10;
  uint32_t magnitude = (byte & 0x7F) << 7;
  if ((byte & 0x7F) == 0x7F) magnitude |= 0x7F;
  if ((byte & 0x78) != 0) magnitude += kRebiasToFp16;
  return from_fp16((byte & 0x80) << 8 | magnitude);
}

// An integer travels as FP16 with its magnitude in the mantissa, under a dummy exponent.
uint32_t from_int8(uint32_t byte, bool is_unsigned) {
  constexpr uint32_t kDummyExponent = 16 << 10;
  const uint32_t sign = is_unsigned ? 0 : byte & 0x80;
  const uint32_t magnitude = byte ^ sign;
  return from_fp16(sign << 8 | (magnitude != 0 ? kDummyExponent : 0) | magnitude);
}

// A sign and seven magnitude bits, the top one worth 2^exponent. Converting to float normalises
// them; an exponent that underflows wraps around. Minus zero stands for minus infinity.
uint32_t from_block(uint32_t byte, uint32_t exponent, uint32_t magnitude_bits) {
  constexpr uint32_t kExponentOfTopBit = 127 + 6;
  const auto normalised =
      std::bit_cast<uint32_t>(static_cast<float>(static_cast<int>(byte & 0x7F)));
  const uint32_t scaled = (normalised + ((exponent - kExponentOfTopBit) << 23)) & magnitude_bits;
  const uint32_t if_zero = (0 - (byte >> 7)) & kExponent & magnitude_bits;
  const uint32_t is_zero = 0 - static_cast<uint32_t>((byte & 0x7F) == 0);
  return (byte & 0x80) << 24 | (if_zero & is_zero) | (scaled & ~is_zero);
}

// With a 5-bit exponent on Blackhole, minus zero and the largest magnitude both saturate.
uint32_t from_block_a(uint32_t byte, uint32_t exponent, unsigned width, uint32_t saturated) {
  const uint32_t largest = 0x7F >> (8 - width) << (8 - width);
  if (byte == 0x80 || (exponent == 31 && (byte & 0x7F) == largest)) {
    return (byte & 0x80) << 24 | saturated;
  }
  return from_block(byte, exponent, kLargestFp16);
}

void from_fp32(SrcRow& datums, FormatCode out) {
  if (out == FormatCode::fp16) {
    convert_each(datums, narrow_exponent);
  } else if (out == FormatCode::bf16) {
    convert_each(datums, [](uint32_t value) {
      return value & (is_zero_or_denormal(value) ? kSign : kBf16Bits);
    });
  }
}

}  // namespace

void UnpackConversion::validate(bool to_dest) const {
  const bool narrows =
      in == FormatCode::fp32 &&
      (out == FormatCode::tf32 || out == FormatCode::bf16 || out == FormatCode::fp16);
  // Block formats all expand to one 16-bit float or the other, and may name any of its kind.
  const bool same_kind = traits_of(in).shares_exponent && traits_of(out).bits != 0 &&
                         traits_of(out).bits <= 16 && !traits_of(out).integer &&
                         traits_of(in).five_bit_exponent == traits_of(out).five_bit_exponent;
  if (traits_of(in).bits == 0 || (in != out && !narrows && !same_kind)) {
    throw_undefined(fmt::format("the unpackers cannot convert {} to {}", traits_of(in).name,
                                traits_of(out).name));
  }
  // Wormhole kernels unpack such data to SrcA only to discard it, as a way round an erratum.
  if (chip == Generation::blackhole && !to_dest && !narrows && traits_of(in).bits == 32) {
    throw_undefined(fmt::format("{} does not fit SrcA or SrcB: unpack it to DEST, or FP32 as TF32",
                                traits_of(in).name));
  }
}

void UnpackConversion::apply(SrcRow& datums, uint32_t shared_exponent) const {
  const unsigned width = traits_of(in).bits;
  switch (in) {
    case FormatCode::fp32: return from_fp32(datums, out);
    case FormatCode::tf32:
    case FormatCode::int32: return;
    case FormatCode::bf16: return convert_each(datums, [](uint32_t raw) { return raw << 16; });
    case FormatCode::fp16: return convert_each(datums, from_fp16);
    // Opaque bits, arranged so that they reach DEST unchanged.
    case FormatCode::int16: return convert_each(datums, from_dest_bf16);
    case FormatCode::fp8:
      if (chip == Generation::blackhole)
        return convert_each(datums, fp8_is_e4m3 ? from_e4m3 : from_e5m2);
      return convert_each(datums, [](uint32_t raw) { return from_fp16(raw << 8); });
    case FormatCode::int8:
      return convert_each(datums,
                          [this](uint32_t raw) { return from_int8(raw, int8_is_unsigned); });
    case FormatCode::bfp8:
    case FormatCode::bfp4:
    case FormatCode::bfp2:
      return convert_each(datums, [=](uint32_t raw) {
        return from_block(raw << (8 - width), shared_exponent, kMagnitude);
      });
    case FormatCode::bfp8a:
    case FormatCode::bfp4a:
    case FormatCode::bfp2a: {
      if (chip == Generation::wormhole) {
        return convert_each(datums, [=](uint32_t raw) {
          return from_block(raw << (8 - width), shared_exponent, kLargestFp16);
        });
      }
      const uint32_t saturated = from_fp16(width == 4 && bfp4_at_full_rate ? 0x7F80 : 0x7FFF);
      return convert_each(datums, [=](uint32_t raw) {
        return from_block_a(raw << (8 - width), shared_exponent, width, saturated);
      });
    }
  }
}

void extract_datums(const uint8_t* bytes, unsigned first_bit, unsigned width, unsigned count,
                    SrcRow& datums) {
  const auto widen = [&]<typename Raw>(std::array<Raw, kColumns> raw) {
    // A whole row is the common case, and a copy of fixed size is far cheaper.
    if (count == kColumns) {
      std::memcpy(raw.data(), bytes, sizeof raw);
    } else {
      std::memcpy(raw.data(), bytes, count * sizeof(Raw));
    }
    std::copy(raw.begin(), raw.end(), datums.begin());
  };
  switch (width) {
    case 32: return widen(std::array<uint32_t, kColumns>{});
    case 16: return widen(std::array<uint16_t, kColumns>{});
    case 8: return widen(std::array<uint8_t, kColumns>{});
    default:
      datums = {};
      for (unsigned i = 0; i < count; ++i) {
        const unsigned position = first_bit + i * width;
        datums[i] = bits(bytes[position / 8], position % 8, width);
      }
  }
}

}  // namespace tensim
