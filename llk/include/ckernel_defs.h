// Data formats. The library's functions take them as plain integers.
#pragma once

#include <cstdint>

// The low four bits are the hardware's code.
enum class DataFormat : std::uint8_t {
  Float32 = 0,
  Tf32 = 4,
  // Eight exponent bits.
  Float16_b = 5,
  Bfp8_b = 6,
  Bfp4_b = 7,
  Bfp2_b = 15,
  // Five exponent bits.
  Float16 = 1,
  Lf8 = 10,
  Bfp8 = 2,
  Bfp4 = 3,
  Bfp2 = 11,
  // Sign and magnitude.
  Int32 = 8,
  Int8 = 14,
  UInt32 = 24,
  UInt16 = 9,
  UInt8 = 30,
};

namespace ckernel {

template <typename Enum>
constexpr auto to_underlying(Enum value) {
  return static_cast<__underlying_type(Enum)>(value);
}

constexpr std::uint32_t masked_data_format(std::uint32_t format) { return format & 0xF; }

template <DataFormat... kFormats>
constexpr bool is_one_of(std::uint32_t format) {
  return format < 32 && (((1U << to_underlying(kFormats)) | ...) >> format & 1) != 0;
}

constexpr bool IS_A_FORMAT(std::uint32_t format) {
  using enum DataFormat;
  return is_one_of<Float16, Lf8, Bfp8, Bfp4, Bfp2>(format);
}

constexpr bool IS_BFP_FORMAT(std::uint32_t format) {
  using enum DataFormat;
  return is_one_of<Bfp8, Bfp4, Bfp2, Bfp8_b, Bfp4_b, Bfp2_b>(format);
}

constexpr bool IS_8BIT_FORMAT(std::uint32_t format) {
  using enum DataFormat;
  return is_one_of<Lf8, Int8, UInt8>(format);
}

constexpr bool is_float_format(std::uint32_t format) {
  using enum DataFormat;
  return is_one_of<Float32, Tf32, Float16_b, Float16, Lf8>(format) || IS_BFP_FORMAT(format);
}

constexpr bool is_integer_format(std::uint32_t format) {
  using enum DataFormat;
  return is_one_of<Int32, Int8, UInt32, UInt16, UInt8>(format);
}

// Too wide for SrcA and SrcB: only unpacking straight to DEST keeps every bit.
constexpr bool is_32bit_input(std::uint32_t l1_format, std::uint32_t register_format) {
  using enum DataFormat;
  return is_one_of<Float32, Tf32, Int32, UInt32>(l1_format) &&
         is_one_of<Float32, Int32, UInt32>(register_format);
}

constexpr bool needs_32bit_dest(std::uint32_t register_format) {
  using enum DataFormat;
  return is_one_of<Float32, Tf32, Int32, UInt32, Int8, UInt8>(register_format);
}

// The bytes that address counters allow for `count` datums; a BFP datum counts as one.
constexpr std::uint32_t SCALE_DATUM_SIZE(std::uint32_t format, std::uint32_t count) {
  const std::uint32_t size_code = format & 3;
  return size_code < 2 ? count * 4 >> size_code : count;
}

// Sizes and addresses in L1 count words of this many bytes.
inline constexpr std::uint32_t kL1WordBytes = 16;

// The size of a 32x32 tile, in L1 words.
constexpr std::uint32_t GET_L1_HEADERLESS_TILE_SIZE(std::uint32_t format) {
  using enum DataFormat;
  constexpr std::uint32_t kDatums = 1024, kExponents = kDatums / 16;
  if (!IS_BFP_FORMAT(format)) return SCALE_DATUM_SIZE(format, kDatums) / kL1WordBytes;
  const std::uint32_t bits =
      is_one_of<Bfp8, Bfp8_b>(format) ? 8 : (is_one_of<Bfp4, Bfp4_b>(format) ? 4 : 2);
  return (kExponents + kDatums * bits / 8) / kL1WordBytes;
}

// The hardware skips a header word that our tiles do not have.
constexpr std::uint32_t L1_ADDRESS(std::uint32_t byte_address) {
  return byte_address / kL1WordBytes - 1;
}

}  // namespace ckernel
