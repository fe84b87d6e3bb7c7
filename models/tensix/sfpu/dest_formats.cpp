#include "models/tensix/sfpu/dest_formats.hpp"

#include <cstring>

#include "models/tensix/sfpu/lane_value.hpp"

namespace tensim::sfpu {
namespace {

using Plane = std::array<DestRow, kBlockRows>;

constexpr uint32_t kLowHalf = 0x0000FFFF;
constexpr uint32_t kHighHalf = 0xFFFF0000;

// Each lane's two columns, the even one in the low half.
Lanes column_pairs(const Plane& plane) {
  Lanes pairs;
  std::memcpy(pairs.data(), plane.data(), sizeof pairs);
  return pairs;
}

Lanes column_masks(LaneMask odd) { return select(odd, broadcast(kHighHalf), broadcast(kLowHalf)); }

Lanes gather_plane(const Plane& plane, const Lanes& columns) {
  return lanewise(
      [](uint32_t pair, uint32_t column) {
        return (pair & column) >> 16 | (pair & column & kLowHalf);
      },
      column_pairs(plane), columns);
}

void scatter_plane(const Lanes& datums, unsigned lowest_bit, const Lanes& columns, Plane& plane) {
  const Lanes pairs = lanewise(
      [=](uint32_t pair, uint32_t column, uint32_t datum) {
        const uint32_t half = bits(datum, lowest_bit, 16);
        return with_field(pair, column, half << 16 | half);
      },
      column_pairs(plane), columns, datums);
  std::memcpy(plane.data(), pairs.data(), sizeof pairs);
}

constexpr uint32_t load_32_bits(uint32_t datum) {
  return datum::from_dest_bf16(datum >> 16) | (datum & kLowHalf);
}
constexpr uint32_t store_32_bits(uint32_t value) {
  return uint32_t{datum::to_dest_bf16(value)} << 16 | (value & kLowHalf);
}

// A denormal keeps its mantissa, and so changes its value.
constexpr uint32_t load_fp16(uint32_t datum) {
  const uint32_t value = datum::from_dest_fp16(datum);
  return datum::is_zero_or_denormal(value) ? value : value + datum::kRebias;
}
constexpr uint32_t load_fp16_or_infinity(uint32_t datum) {
  return bits(datum, 0, 15) == 0x7FFF ? (datum << 16 & kSign) | kInfinity : load_fp16(datum);
}
constexpr uint32_t store_fp16(uint32_t value) {
  return datum::to_dest_fp16(flush_denormal(datum::narrow_exponent(value)));
}

constexpr uint32_t load_integer(uint32_t datum, unsigned lowest, unsigned magnitude_bits) {
  return (datum << 16 & kSign) | bits(datum, lowest, magnitude_bits);
}
constexpr uint32_t store_int16(uint32_t value) {
  return (value & kSign) >> 16 | bits(value, 0, 15);
}

// DEST's 8-bit integers are FP16 mantissas over a fixed exponent.
constexpr unsigned kInt8Shift = 5;
constexpr unsigned kInt8MagnitudeBits = 10;
constexpr uint32_t store_int8(uint32_t value) {
  constexpr uint32_t kFixedExponent = 16;
  return (value & kSign) >> 16 | bits(value, 0, kInt8MagnitudeBits) << kInt8Shift | kFixedExponent;
}

}  // namespace

Lanes gather(const DestBlock& block, bool wide, LaneMask odd) {
  const Lanes columns = column_masks(odd);
  if (!wide) return gather_plane(block.high, columns);
  return lanewise([](uint32_t high, uint32_t low) { return high << 16 | low; },
                  gather_plane(block.high, columns), gather_plane(block.low, columns));
}

void scatter(const Lanes& datums, bool wide, LaneMask odd, LaneMask lanes, DestBlock& block) {
  const Lanes columns = select(lanes, column_masks(odd), {});
  scatter_plane(datums, wide ? 16 : 0, columns, block.high);
  if (wide) scatter_plane(datums, 0, columns, block.low);
}

Lanes from_dest(const Lanes& datums, DestFormat format, const Lanes& old, LaneMask fp16_infinity,
                const Traits& traits) {
  const auto int8 = [&](unsigned magnitude_bits) {
    return lanewise([=](uint32_t x) { return load_integer(x, kInt8Shift, magnitude_bits); },
                    datums);
  };
  const auto complemented = [&](const Lanes& values) {
    return traits.converts_twos_complement ? lanewise<to_twos_complement>(values) : values;
  };
  switch (format) {
    case DestFormat::fp16:
      return select(fp16_infinity, lanewise<load_fp16_or_infinity>(datums),
                    lanewise<load_fp16>(datums));
    case DestFormat::bf16: return lanewise<datum::from_dest_bf16>(datums);
    case DestFormat::fp32:
    case DestFormat::int32:
    case DestFormat::int32_all_lanes: return lanewise<load_32_bits>(datums);
    case DestFormat::int32_complement: return complemented(lanewise<load_32_bits>(datums));
    case DestFormat::int8: return int8(traits.int8_load_magnitude_bits);
    case DestFormat::int8_complement: return complemented(int8(kInt8MagnitudeBits));
    case DestFormat::int16:
      return lanewise([](uint32_t x) { return load_integer(x, 0, 15); }, datums);
    case DestFormat::uint16:
    case DestFormat::low16: return datums;
    case DestFormat::high16: return lanewise([](uint32_t x) { return x << 16; }, datums);
    case DestFormat::low16_only:
      return lanewise([](uint32_t x, uint32_t kept) { return (kept & kHighHalf) | x; }, datums,
                      old);
    case DestFormat::high16_only:
      return lanewise([](uint32_t x, uint32_t kept) { return x << 16 | (kept & kLowHalf); }, datums,
                      old);
    default: return {};
  }
}

Lanes to_dest(const Lanes& values, DestFormat format, const Traits& traits) {
  const auto uncomplemented = [&] {
    return traits.converts_twos_complement ? lanewise<to_sign_magnitude>(values) : values;
  };
  switch (format) {
    case DestFormat::fp16: return lanewise<store_fp16>(values);
    case DestFormat::bf16: return lanewise<datum::to_dest_bf16>(lanewise<flush_denormal>(values));
    case DestFormat::fp32:
      return lanewise<store_32_bits>(
          traits.fp32_store_flushes_denormals ? lanewise<flush_denormal>(values) : values);
    case DestFormat::int32:
    case DestFormat::int32_all_lanes: return lanewise<store_32_bits>(values);
    case DestFormat::int32_complement: return lanewise<store_32_bits>(uncomplemented());
    case DestFormat::int8: return lanewise<store_int8>(values);
    case DestFormat::int8_complement: return lanewise<store_int8>(uncomplemented());
    case DestFormat::int16: return lanewise<store_int16>(values);
    case DestFormat::uint16:
    case DestFormat::low16_only:
    case DestFormat::high16: return values;
    case DestFormat::low16: return lanewise([](uint32_t x) { return std::rotl(x, 16); }, values);
    case DestFormat::high16_only: return lanewise([](uint32_t x) { return x >> 16; }, values);
    default: return {};
  }
}

}  // namespace tensim::sfpu
