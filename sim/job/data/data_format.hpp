// The number formats of L1, as a host writes and reads them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tensim::job {

using Bytes = std::vector<uint8_t>;

// The host has the chip's byte order.
template <typename Value>
std::span<const uint8_t> bytes_in(const std::vector<Value>& values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(Value)};
}

inline Bytes copy_of(std::span<const uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

struct DataFormat {
  enum class Kind { floating, block_float, sign_magnitude, unsigned_integer };

  std::string_view name;
  Kind kind;
  unsigned bits;  // Per value, without any shared exponent.
  unsigned exponent_bits = 0;
  unsigned mantissa_bits = 0;

  bool is_integer() const { return exponent_bits == 0; }
  size_t bytes_for(size_t values) const;
  // Floats may round or saturate, but integers must be exact.
  bool can_hold(double value) const;
  // Completes the sentence "It holds ...".
  std::string describe_range() const;
};

// Also takes the names of tt-llk and ttnn, in any letter case. Null if there is none.
const DataFormat* find_data_format(std::string_view name);
std::vector<std::string_view> data_format_names();

// Values are in their order in L1, and the format can hold each. Block floats come in whole tiles.
Bytes encode(const DataFormat& format, std::span<const double> values);
std::vector<double> decode(const DataFormat& format, std::span<const uint8_t> bytes);

// The bits of the value in this slot. A block float has its exponent above them.
uint32_t stored_bits(const DataFormat& format, std::span<const uint8_t> bytes, size_t slot);

// The first byte that holds any of those bits, the exponent of a block float aside.
size_t offset_of_slot(const DataFormat& format, size_t slot);

// The value of IEEE half precision bits, which unlike the hardware's float16 has infinity and NaN.
double ieee_half_value(uint16_t bits);

}  // namespace tensim::job
