#include "models/tile/dest_window.hpp"

#include <fmt/format.h>

#include "models/common/fault.hpp"
#include "models/isa/memory_map.hpp"
#include "models/tensix/data_format.hpp"

namespace tensim {
namespace {

constexpr uint32_t kLowHalf = 0xFFFF;
// An 8-bit integer is stored as an FP16 datum with this exponent, unless it is zero.
constexpr uint32_t kInt8Exponent = 16;
constexpr unsigned kInt8MagnitudeShift = 5;

uint32_t to_twos_complement(uint32_t value, unsigned width) {
  const uint32_t magnitude = bits(value, 0, width - 1);
  return bit(value, width - 1) ? 0 - magnitude : magnitude;
}

// The most negative number has no counterpart, and takes its neighbour's.
uint32_t to_sign_magnitude(uint32_t value, unsigned width) {
  const uint32_t sign = 1U << (width - 1);
  return (value & sign) == 0 ? value : sign | std::min(0 - sign_extend(value, width), sign - 1);
}

}  // namespace

DestWindowAccess::DestWindowAccess(const riscv::BusAccess& access, const ConfigState& config) {
  constexpr int kBitsPerThread = 5;
  constexpr std::array<uint32_t, 6> kElementBytes = {4, 4, 2, 2, 2, 1};
  const unsigned thread = thread_of(access.core);
  const unsigned bank = config.bank_of(thread);
  const auto setting = [&](cfg::Name name) {
    return config.get(bank, name, 0, kBitsPerThread * static_cast<int>(thread));
  };
  if (setting(cfg::RISC_DEST_ACCESS_CTRL_SEC0_no_swizzle) != 0) {
    throw_not_modelled("RISC-V access to DEST with no_swizzle");
  }
  const uint32_t format = setting(cfg::RISC_DEST_ACCESS_CTRL_SEC0_fmt);
  const bool takes_several = access.core == CoreId::trisc2;
  if (format >= kElementBytes.size() || access.bytes < kElementBytes[format] ||
      (access.bytes > kElementBytes[format] && !takes_several)) {
    throw_undefined(fmt::format("{} cannot access {} bytes of DEST in format {}",
                                name_of(access.core), access.bytes, format));
  }

  const uint32_t element = (access.address - map::kDestWindow) / kElementBytes[format];
  if (element / kColumns >= kDestRows) throw_undefined("an access past the last row of DEST");
  type_ = static_cast<Type>(format);
  is_unsigned_ = setting(cfg::RISC_DEST_ACCESS_CTRL_SEC0_unsigned_int) != 0;
  element_bits_ = 8 * kElementBytes[format];
  count_ = access.bytes / kElementBytes[format];
  first_column_ = element % kColumns;
  first_bit_ = access.address % 4 * 8;
  const DestMapping mapping{config.get(bank, cfg::DEST_ACCESS_CFG_remap_addrs) != 0,
                            config.get(bank, cfg::DEST_ACCESS_CFG_swizzle_32b) != 0,
                            (config.feature_disable & kDest16IsHighHalf) != 0};
  row_ = mapping.rows(element / kColumns, 1, element_bits_ == 32);
}

Stall DestWindowAccess::admitted(const DestStorage& dest, Cycle now) const {
  return dest.is_free(row_, now) ? Stall{} : Stall{StallReason::dest_half};
}

uint32_t DestWindowAccess::load(const DestStorage& dest) const {
  DestBlock data{};
  dest.read(row_, InvalidRows::zeros, data);
  uint32_t word = 0;
  for (uint32_t i = 0; i < count_; ++i) {
    const uint32_t column = first_column_ + i;
    const uint32_t element = decode(uint32_t{data.high[0][column]} << 16 | data.low[0][column]);
    word |= (element & ~0U >> (32 - element_bits_)) << (first_bit_ + i * element_bits_);
  }
  return word;
}

void DestWindowAccess::store(DestStorage& dest, uint32_t value) const {
  DestBlock data{};
  dest.read(row_, InvalidRows::as_stored, data);
  for (uint32_t i = 0; i < count_; ++i) {
    const uint32_t stored = encode(value >> i * element_bits_ & ~0U >> (32 - element_bits_));
    data.high[0][first_column_ + i] = stored >> 16;
    data.low[0][first_column_ + i] = stored & kLowHalf;
  }
  dest.write(row_, data, 1);
}

uint32_t DestWindowAccess::decode(uint32_t stored) const {
  const uint32_t high = stored >> 16;
  const uint32_t as_float = datum::from_dest_bf16(high) | (stored & kLowHalf);
  switch (type_) {
    case Type::fp32: return as_float;
    case Type::int32: return to_twos_complement(as_float, 32);
    case Type::fp16: return datum::to_fp16(datum::from_dest_fp16(high));
    case Type::bf16: return as_float >> 16;
    case Type::int16: return is_unsigned_ ? high : to_twos_complement(high, 16);
    default:
      if (is_unsigned_) return bits(high, kInt8MagnitudeShift, 8);
      return to_twos_complement(bits(high, 15, 1) << 7 | bits(high, kInt8MagnitudeShift, 7), 8);
  }
}

uint32_t DestWindowAccess::encode(uint32_t element) const {
  const auto from_float = [](uint32_t value) {
    return uint32_t{datum::to_dest_bf16(value)} << 16 | (value & kLowHalf);
  };
  switch (type_) {
    case Type::fp32: return from_float(element);
    case Type::int32: return from_float(to_sign_magnitude(element, 32));
    case Type::fp16: return uint32_t{datum::to_dest_fp16(datum::from_fp16(element))} << 16;
    case Type::bf16: return from_float(element << 16);
    case Type::int16: return (is_unsigned_ ? element : to_sign_magnitude(element, 16)) << 16;
    default: {
      // An erratum: a negative number keeps its sign bit in the magnitude too.
      const uint32_t magnitude = is_unsigned_ ? element : to_sign_magnitude(element, 8);
      const uint32_t sign = !is_unsigned_ && bit(element, 7) ? datum::kSign : 0;
      return sign | (magnitude << kInt8MagnitudeShift | (element != 0 ? kInt8Exponent : 0)) << 16;
    }
  }
}

}  // namespace tensim
