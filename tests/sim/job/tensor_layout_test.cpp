#include "sim/job/data/tensor_layout.hpp"

#include <catch2/catch.hpp>

using namespace tensim::job;
using tensim::FacePosition;

TEST_CASE("tiles go row by row, each as four faces") {
  const TensorLayout layout({64, 96}, Layout::tile);
  const auto slot = [&](size_t row, size_t column) { return layout.slot_of(row * 96 + column); };
  CHECK(layout.tile_count() == 6);
  CHECK(slot(0, 15) == 15);
  CHECK(slot(1, 0) == 16);
  CHECK(slot(0, 16) == 256);
  CHECK(slot(16, 0) == 512);
  CHECK(slot(31, 31) == 1023);
  CHECK(slot(0, 32) == 1024);
  CHECK(slot(32, 0) == 3072);
  CHECK(layout.position_of(slot(50, 69)) == FacePosition{5, 2, 2, 5});
}

TEST_CASE("each matrix of a batch is padded to whole tiles") {
  const TensorLayout layout({2, 3, 1, 33}, Layout::tile);
  CHECK(layout.slot_count() == 12 * 1024);
  CHECK(layout.slot_of(32) == 1024);
  CHECK(layout.slot_of(33) == 2048);
  CHECK(TensorLayout({40}, Layout::tile).tile_count() == 2);
  CHECK(TensorLayout({}, Layout::tile).tile_count() == 1);
}

TEST_CASE("padding is zero on the way in and dropped on the way out") {
  const TensorLayout layout({2, 2}, Layout::tile);
  std::vector<double> slots(1024);
  slots[0] = 1, slots[1] = 2, slots[16] = 3, slots[17] = 4;
  CHECK(layout.arrange(std::vector<double>{1, 2, 3, 4}) == slots);
  slots[2] = 9;
  CHECK(layout.gather(slots) == std::vector<double>{1, 2, 3, 4});
}

TEST_CASE("a row-major buffer has no padding, and positions in the tiles it would fill") {
  const TensorLayout layout({3, 50}, Layout::row_major);
  CHECK(layout.slot_count() == 150);
  CHECK(layout.slot_of(149) == 149);
  CHECK(layout.tile_count() == 2);
  CHECK(layout.position_of(149) == FacePosition{1, 1, 2, 1});
}

TEST_CASE("a vast shape does not wrap around to a small one") {
  const size_t side = size_t{1} << 30;
  CHECK(TensorLayout({side, side, side, side}, Layout::tile).slot_count() > side);
}
