#include "models/tensix/sfpu/dest_formats.hpp"

#include "models/tensix/dest/dest_mapping.hpp"
#include "models/tensix/sfpu/lane_value.hpp"

namespace tensim::sfpu {
namespace {

constexpr uint32_t kLowHalf = 0x0000FFFF;
constexpr uint32_t kHighHalf = 0xFFFF0000;

// A lane's two columns, the even one in the low half.
using ColumnPair [[gnu::may_alias]] = uint32_t;

uint32_t all_if_in(LaneMask lanes, unsigned lane) {
  return all_lanes_if((lanes & kLaneBits[lane]) != 0);
}

uint32_t column_of(const DestRow* rows, unsigned lane, LaneMask odd) {
  const uint32_t pair = reinterpret_cast<const ColumnPair*>(rows)[lane];
  return merge(all_if_in(odd, lane), pair >> 16, pair & kLowHalf);
}

void scatter_halves(const Lanes& datums, unsigned lowest_bit, LaneMask odd, LaneMask lanes,
                    ColumnPair* __restrict pairs) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const uint32_t half = bits(datums[lane], lowest_bit, 16);
    const uint32_t column = (kLowHalf ^ all_if_in(odd, lane)) & all_if_in(lanes, lane);
    pairs[lane] = with_field(pairs[lane], column, half << 16 | half);
  }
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

Lanes gather(const DestRow* rows, bool wide, LaneMask odd) {
  if (!wide) return by_lane([=](unsigned lane) { return column_of(rows, lane, odd); });
  return by_lane([=](unsigned lane) {
    return column_of(rows, lane, odd) << 16 | column_of(rows + kLowHalfDistance, lane, odd);
  });
}

void scatter(const Lanes& datums, bool wide, LaneMask odd, LaneMask lanes, DestRow* rows) {
  scatter_halves(datums, wide ? 16 : 0, odd, lanes, reinterpret_cast<ColumnPair*>(rows));
  if (wide)
    scatter_halves(datums, 0, odd, lanes, reinterpret_cast<ColumnPair*>(rows + kLowHalfDistance));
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
      if (fp16_infinity == 0) return lanewise<load_fp16>(datums);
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
      if (!traits.fp32_store_flushes_denormals) return lanewise<store_32_bits>(values);
      return lanewise<store_32_bits>(lanewise<flush_denormal>(values));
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
