#include "sim/job/data/data_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/input/text.hpp"
#include "sim/job/data/tensor_layout.hpp"

namespace tensim::job {
namespace {

using Kind = DataFormat::Kind;

constexpr DataFormat kFloat16 = {"float16", Kind::floating, 16, 5, 10};
constexpr DataFormat kFormats[] = {
    {"float32", Kind::floating, 32, 8, 23}, {"tf32", Kind::floating, 32, 8, 10},
    {"bfloat16", Kind::floating, 16, 8, 7}, kFloat16,
    {"fp8", Kind::floating, 8, 5, 2},       {"bfp8_b", Kind::block_float, 8, 8, 6},
    {"bfp4_b", Kind::block_float, 4, 8, 2}, {"bfp2_b", Kind::block_float, 2, 8, 0},
    {"bfp8_a", Kind::block_float, 8, 5, 6}, {"bfp4_a", Kind::block_float, 4, 5, 2},
    {"bfp2_a", Kind::block_float, 2, 5, 0}, {"int32", Kind::sign_magnitude, 32},
    {"int8", Kind::sign_magnitude, 8},      {"uint32", Kind::unsigned_integer, 32},
    {"uint16", Kind::unsigned_integer, 16}, {"uint8", Kind::unsigned_integer, 8},
};

constexpr std::pair<std::string_view, std::string_view> kOtherNames[] = {
    {"float16_b", "bfloat16"}, {"lf8", "fp8"},     {"bfloat8_b", "bfp8_b"}, {"bfloat4_b", "bfp4_b"},
    {"bfp8", "bfp8_a"},        {"bfp4", "bfp4_a"}, {"bfp2", "bfp2_a"},
};

constexpr size_t kBlockValues = 16;
constexpr size_t kExponentsPerTile = kTileValues / kBlockValues;

constexpr uint32_t ones(unsigned bits) { return static_cast<uint32_t>((uint64_t{1} << bits) - 1); }
uint32_t sign_bit(const DataFormat& format) { return 1U << (format.bits - 1); }
int bias(const DataFormat& format) { return static_cast<int>(ones(format.exponent_bits - 1)); }
int precision(const DataFormat& format) { return static_cast<int>(format.mantissa_bits); }
// With five exponent bits, the hardware reads the largest exponent as an ordinary one.
bool has_infinity(const DataFormat& format) { return format.exponent_bits == 8; }
unsigned unused_bits(const DataFormat& format) {
  return format.bits - 1 - format.exponent_bits - format.mantissa_bits;
}

std::pair<double, double> integer_range(const DataFormat& format) {
  if (format.kind == Kind::unsigned_integer) return {0, ones(format.bits)};
  const double largest = ones(format.bits - 1);
  return {-largest, largest};
}

// Where a slot's bits are. Narrow values fill each byte from its low end.
struct Place {
  size_t byte;
  unsigned shift;
  size_t exponent_byte;
};

Place place_of(const DataFormat& format, size_t slot) {
  if (format.kind != Kind::block_float) return {slot * format.bits / 8, 0, 0};
  const size_t tile_start = slot / kTileValues * format.bytes_for(kTileValues);
  const size_t bit = slot % kTileValues * format.bits;
  return {tile_start + kExponentsPerTile + bit / 8, static_cast<unsigned>(bit % 8),
          tile_start + slot % kTileValues / kBlockValues};
}

void store(const DataFormat& format, Bytes& bytes, size_t slot, uint32_t bits) {
  const Place place = place_of(format, slot);
  for (unsigned i = 0; i * 8 < format.bits; ++i) {
    bytes[place.byte + i] |= static_cast<uint8_t>(bits << place.shift >> (i * 8));
  }
}

uint32_t float_magnitude_bits(const DataFormat& format, double magnitude) {
  const uint32_t infinity = ones(format.exponent_bits) << format.mantissa_bits;
  const uint32_t largest = has_infinity(format) ? infinity : infinity | ones(format.mantissa_bits);
  if (std::isnan(magnitude)) return infinity | 1U << (format.mantissa_bits - 1);
  if (std::isinf(magnitude)) return largest;
  const int exponent = std::max(std::ilogb(magnitude), 1 - bias(format));
  // The leading one, and any carry from rounding, add to the exponent field.
  const double bits = std::ldexp(exponent + bias(format) - 1, precision(format)) +
                      std::nearbyint(std::ldexp(magnitude, precision(format) - exponent));
  return static_cast<uint32_t>(std::min<double>(bits, largest));
}

double float_magnitude(const DataFormat& format, uint32_t bits) {
  const uint32_t exponent = bits >> format.mantissa_bits;
  const uint32_t mantissa = bits & ones(format.mantissa_bits);
  if (has_infinity(format) && exponent == ones(format.exponent_bits)) {
    return mantissa == 0 ? INFINITY : NAN;
  }
  const uint32_t leading_one = exponent == 0 ? 0 : 1U << format.mantissa_bits;
  return std::ldexp(leading_one | mantissa,
                    static_cast<int>(std::max(exponent, 1U)) - bias(format) - precision(format));
}

uint32_t bits_of(const DataFormat& format, double value) {
  if (format.is_integer()) {
    return static_cast<uint32_t>(std::abs(value)) | (value < 0 ? sign_bit(format) : 0);
  }
  return float_magnitude_bits(format, std::abs(value)) << unused_bits(format) |
         (std::signbit(value) ? sign_bit(format) : 0);
}

void encode_block(const DataFormat& format, std::span<const double> values, size_t first_slot,
                  Bytes& bytes) {
  const auto block = values.subspan(first_slot, kBlockValues);
  const int least_exponent = 1 - bias(format);
  const int greatest_exponent = bias(format) + (has_infinity(format) ? 0 : 1);
  int exponent = least_exponent - 1;
  for (const double value : block) exponent = std::max(exponent, std::ilogb(value));
  exponent = std::min(exponent, greatest_exponent);
  bytes[place_of(format, first_slot).exponent_byte] = exponent + bias(format);

  for (size_t i = 0; i < block.size(); ++i) {
    // The unpacker's exponent would wrap around on a value below the normal range.
    if (std::ilogb(block[i]) < least_exponent) continue;
    const double steps = std::ldexp(std::abs(block[i]), precision(format) - exponent);
    const auto magnitude =
        static_cast<uint32_t>(std::min<double>(std::nearbyint(steps), ones(format.bits - 1)));
    const bool negative = block[i] < 0 && magnitude != 0;  // The sign alone is not a zero.
    store(format, bytes, first_slot + i, magnitude | (negative ? sign_bit(format) : 0));
  }
}

double value_of(const DataFormat& format, uint32_t bits) {
  const uint32_t magnitude = bits & ones(format.bits - 1);
  const double sign = (bits & sign_bit(format)) != 0 ? -1 : 1;
  switch (format.kind) {
    case Kind::unsigned_integer: return bits;
    case Kind::sign_magnitude: return sign * magnitude;
    case Kind::floating: return sign * float_magnitude(format, magnitude >> unused_bits(format));
    case Kind::block_float: break;
  }
  if (sign < 0 && magnitude == 0) return has_infinity(format) ? -HUGE_VAL : -65536.0;
  const int exponent = static_cast<int>(bits >> format.bits) - bias(format);
  return sign * std::ldexp(magnitude, exponent - precision(format));
}

}  // namespace

size_t DataFormat::bytes_for(size_t values) const {
  return values * bits / 8 + (kind == Kind::block_float ? values / kBlockValues : 0);
}

bool DataFormat::can_hold(double value) const {
  if (kind == Kind::floating) return has_infinity(*this) || !std::isnan(value);
  if (kind == Kind::block_float) return std::isfinite(value);
  const auto [least, greatest] = integer_range(*this);
  return value >= least && value <= greatest && value == std::trunc(value);
}

std::string DataFormat::describe_range() const {
  if (kind == Kind::floating) return has_infinity(*this) ? "any value" : "no NaN";
  if (kind == Kind::block_float) return "only finite values";
  const auto [least, greatest] = integer_range(*this);
  return fmt::format("integers from {:.0f} to {:.0f}", least, greatest);
}

const DataFormat* find_data_format(std::string_view name) {
  std::string wanted = lower_case(name);
  for (const auto& [other, own] : kOtherNames) {
    if (wanted == other) wanted = own;
  }
  for (const DataFormat& format : kFormats) {
    if (format.name == wanted) return &format;
  }
  return nullptr;
}

std::vector<std::string_view> data_format_names() {
  std::vector<std::string_view> names;
  for (const DataFormat& format : kFormats) names.push_back(format.name);
  return names;
}

Bytes encode(const DataFormat& format, std::span<const double> values) {
  Bytes bytes(format.bytes_for(values.size()));
  for (size_t slot = 0; slot < values.size(); ++slot) {
    if (format.kind != Kind::block_float) {
      store(format, bytes, slot, bits_of(format, values[slot]));
    } else if (slot % kBlockValues == 0) {
      encode_block(format, values, slot, bytes);
    }
  }
  return bytes;
}

std::vector<double> decode(const DataFormat& format, std::span<const uint8_t> bytes) {
  std::vector<double> values(bytes.size() * kTileValues / format.bytes_for(kTileValues));
  for (size_t slot = 0; slot < values.size(); ++slot) {
    values[slot] = value_of(format, stored_bits(format, bytes, slot));
  }
  return values;
}

uint32_t stored_bits(const DataFormat& format, std::span<const uint8_t> bytes, size_t slot) {
  const Place place = place_of(format, slot);
  uint32_t bits = 0;
  for (unsigned i = 0; i * 8 < format.bits; ++i) bits |= uint32_t{bytes[place.byte + i]} << (i * 8);
  bits = bits >> place.shift & ones(format.bits);
  if (format.kind == Kind::block_float) bits |= uint32_t{bytes[place.exponent_byte]} << format.bits;
  return bits;
}

size_t offset_of_slot(const DataFormat& format, size_t slot) { return place_of(format, slot).byte; }

double ieee_half_value(uint16_t bits) {
  constexpr uint16_t kInfinity = 0x7C00;
  const double value = value_of(kFloat16, bits);
  if ((bits & kInfinity) != kInfinity) return value;
  return (bits & ones(kFloat16.mantissa_bits)) == 0 ? value * INFINITY : NAN;
}

}  // namespace tensim::job
