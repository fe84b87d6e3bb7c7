#include "sim/job/data/comparison.hpp"

#include <catch2/catch.hpp>
#include <cmath>

using namespace tensim::job;

namespace {

const DataFormat& bfloat16() { return *find_data_format("bfloat16"); }

BufferContents array_of(const std::vector<double>& slots) {
  return {encode(bfloat16(), slots), slots};
}

bool passes(double actual, double expected, const std::optional<Tolerance>& tolerance = {}) {
  return !compare(bfloat16(), TensorLayout({1}, Layout::row_major), array_of({actual}).bytes,
                  array_of({expected}), tolerance);
}

}  // namespace

TEST_CASE("an exact expectation is rounded to the format first") {
  CHECK(passes(256, 256.9));
  CHECK_FALSE(passes(256, 257.1));
  CHECK(passes(-0.0, 0));
  CHECK(passes(NAN, NAN));
  CHECK_FALSE(passes(NAN, 1));
}

TEST_CASE("absolute and relative tolerances add up") {
  CHECK(passes(11, 8, Tolerance{1, 0.25}));
  CHECK_FALSE(passes(11.0625, 8, Tolerance{1, 0.25}));
  CHECK(passes(-10, -8, Tolerance{0, 0.25}));
  CHECK(passes(INFINITY, INFINITY, Tolerance{1, 1}));
  CHECK_FALSE(passes(1, INFINITY, Tolerance{1, 1}));
  CHECK_FALSE(passes(NAN, 1, Tolerance{1, 1}));
}

TEST_CASE("a mismatch names the first wrong value in L1 and counts the rest") {
  const TensorLayout layout({20, 40}, Layout::tile);
  std::vector<double> actual(2048);
  actual[1024] = 7;            // [0, 32] comes first in the array, but not in L1.
  actual[512 + 16 + 3] = 2.5;  // [17, 3]
  actual[1023] = 1;            // Padding.
  const auto mismatch = compare(bfloat16(), layout, array_of(actual).bytes,
                                array_of(std::vector<double>(2048)), std::nullopt);
  REQUIRE(mismatch);
  CHECK(mismatch->wrong_values == 2);
  CHECK(mismatch->compared_values == 800);
  CHECK(mismatch->position == tensim::FacePosition{0, 2, 1, 3});
  CHECK(mismatch->index == std::vector<size_t>{17, 3});
  CHECK(mismatch->actual == "2.5");
  CHECK(mismatch->expected == "0");
}

TEST_CASE("raw contents match bit for bit, padding included, unless there is a tolerance") {
  const TensorLayout layout({1, 1}, Layout::tile);
  const BufferContents zeros{Bytes(2048)};
  Bytes actual(2048);
  actual[2047] = 0x80;
  const auto mismatch = compare(bfloat16(), layout, actual, zeros, std::nullopt);
  REQUIRE(mismatch);
  CHECK(mismatch->index.empty());
  CHECK(mismatch->actual == "-0 (0x8000)");
  CHECK_FALSE(compare(bfloat16(), layout, actual, zeros, Tolerance{}));
}
