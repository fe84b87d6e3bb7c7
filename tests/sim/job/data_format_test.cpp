#include "sim/job/data/data_format.hpp"

#include <catch2/catch.hpp>
#include <cmath>

using namespace tensim::job;

namespace {

const DataFormat& format(std::string_view name) {
  const DataFormat* found = find_data_format(name);
  REQUIRE(found != nullptr);
  return *found;
}

uint32_t bits_of(std::string_view name, double value) {
  return stored_bits(format(name), encode(format(name), {&value, 1}), 0);
}

double value_of(std::string_view name, const Bytes& bytes) {
  return decode(format(name), bytes).at(0);
}

// A tile that starts with these values.
Bytes tile_of(std::string_view name, std::vector<double> values) {
  values.resize(1024);
  return encode(format(name), values);
}

Bytes data_of(const Bytes& tile, int count) {
  return {tile.begin() + 64, tile.begin() + 64 + count};
}

}  // namespace

TEST_CASE("formats have the names that tt-llk and ttnn give them") {
  CHECK(format("Float16_b").name == "bfloat16");
  CHECK(format("BFLOAT8_B").name == "bfp8_b");
  CHECK(format("Bfp8").name == "bfp8_a");
  CHECK(format("Bfp4_b").name == "bfp4_b");
  CHECK(format("Lf8").name == "fp8");
  CHECK(find_data_format("float64") == nullptr);
}

TEST_CASE("floats round to nearest, ties to even") {
  CHECK(bits_of("float32", 0.1) == 0x3DCCCCCD);
  CHECK(bits_of("tf32", 0.1) == 0x3DCCC000);
  CHECK(bits_of("bfloat16", 0.1) == 0x3DCD);
  CHECK(bits_of("float16", 0.1) == 0x2E66);
  CHECK(bits_of("fp8", 0.1) == 0x2E);
  CHECK(bits_of("bfloat16", 257) == 0x4380);
  CHECK(bits_of("bfloat16", 259) == 0x4382);
  CHECK(bits_of("bfloat16", 255.5) == 0x4380);
  // Rounding through float32 first would make this a tie.
  CHECK(bits_of("bfloat16", 257 + 0x1p-30) == 0x4381);
}

TEST_CASE("floats keep signed zeros and denormals") {
  CHECK(bits_of("bfloat16", -0.0) == 0x8000);
  CHECK(bits_of("float32", 0x1p-149) == 1);
  CHECK(bits_of("float16", -0x3p-24) == 0x8003);
  CHECK(value_of("float16", {0x03, 0x80}) == -0x3p-24);
}

TEST_CASE("eight exponent bits overflow to infinity, and five saturate") {
  CHECK(bits_of("bfloat16", 1e300) == 0x7F80);
  CHECK(bits_of("tf32", -INFINITY) == 0xFF800000);
  CHECK(bits_of("bfloat16", NAN) == 0x7FC0);
  CHECK(std::isnan(value_of("bfloat16", {0xC1, 0x7F})));
  CHECK(bits_of("float16", 65536) == 0x7C00);
  CHECK(bits_of("float16", 1e6) == 0x7FFF);
  CHECK(bits_of("fp8", -INFINITY) == 0xFF);
  CHECK(value_of("float16", {0xFF, 0x7F}) == 131008);
  CHECK(value_of("fp8", {0x7F}) == 114688);
  CHECK_FALSE(format("float16").can_hold(NAN));
}

TEST_CASE("signed integers are sign and magnitude") {
  CHECK(bits_of("int32", -5) == 0x80000005);
  CHECK(bits_of("int8", -127) == 0xFF);
  CHECK(bits_of("uint32", 4294967295.0) == 0xFFFFFFFF);
  CHECK(value_of("int8", {0x85}) == -5);
  CHECK(value_of("uint8", {0x85}) == 133);
  CHECK(value_of("uint16", {0x01, 0x80}) == 32769);
}

TEST_CASE("integer formats hold only their own values") {
  CHECK(format("int8").can_hold(-127));
  CHECK_FALSE(format("int8").can_hold(-128));
  CHECK_FALSE(format("int32").can_hold(-2147483648.0));
  CHECK(format("uint16").can_hold(65535));
  CHECK_FALSE(format("uint16").can_hold(65536));
  CHECK_FALSE(format("uint8").can_hold(-1));
  CHECK_FALSE(format("uint8").can_hold(0.5));
  CHECK_FALSE(format("uint8").can_hold(NAN));
}

TEST_CASE("a block of 16 shares the exponent of its largest value") {
  std::vector<double> values = {4, -1.5, 0.09375, -0.01, 7.99};
  values.resize(16);
  values.push_back(0.5);
  const Bytes tile = tile_of("bfp8_b", values);
  REQUIRE(tile.size() == 1088);
  CHECK(Bytes(tile.begin(), tile.begin() + 3) == Bytes{129, 126, 0});
  // Steps of 1/16: 1.5 steps round to even, a negative zero loses its sign, 127.84 saturates.
  CHECK(data_of(tile, 5) == Bytes{64, 0x80 | 24, 2, 0, 127});
  CHECK(tile[64 + 16] == 64);
  const std::vector<double> decoded = decode(format("bfp8_b"), tile);
  CHECK(std::vector(decoded.begin(), decoded.begin() + 5) ==
        std::vector<double>{4, -1.5, 0.125, 0, 7.9375});
  CHECK(tile_of("bfp8_a", values)[0] == 17);
}

TEST_CASE("narrow block floats fill each byte from its low end") {
  const Bytes four = tile_of("bfp4_b", {1, -0.5, 1.75, 0.25});
  CHECK(four.size() == 576);
  CHECK(data_of(four, 2) == Bytes{0xA4, 0x17});
  const Bytes two = tile_of("bfp2_a", {2, 0, -2, 2, -2});
  CHECK(two.size() == 320);
  CHECK(two[0] == 16);
  CHECK(data_of(two, 2) == Bytes{0b01'11'00'01, 0b11});
  CHECK(decode(format("bfp2_a"), two)[2] == -2);
}

TEST_CASE("each block float tile has its own exponents") {
  std::vector<double> values(2048);
  values[1024 + 17] = -8;
  const Bytes tiles = encode(format("bfp8_b"), values);
  CHECK(tiles[1088 + 1] == 130);
  CHECK(tiles[1088 + 64 + 17] == 0xC0);
  CHECK(decode(format("bfp8_b"), tiles) == values);
}

TEST_CASE("block floats stay within what the unpacker can convert") {
  CHECK(data_of(tile_of("bfp8_a", {0x1p-14, 0x1p-15}), 2) == Bytes{64, 0});
  const Bytes huge = tile_of("bfp8_a", {1e9});
  CHECK(huge[0] == 31);
  CHECK(huge[64] == 127);
  CHECK_FALSE(format("bfp8_b").can_hold(INFINITY));

  Bytes sign_only(1088);
  sign_only[64] = 0x80;
  CHECK(value_of("bfp8_b", sign_only) == -INFINITY);
  CHECK(value_of("bfp8_a", sign_only) == -65536);
}
