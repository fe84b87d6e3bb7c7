#include "models/tensix/l1_arbiter.hpp"

#include <catch2/catch.hpp>

#include "sim/engine/chip_loader.hpp"

namespace tensim::test {
namespace {

// Two clients each move a line in every cycle in which they have room. Returns when both are done.
Cycle stream_lines(const ChipDescription& chip, L1Client first, L1Client second,
                   uint64_t distance) {
  constexpr uint64_t kBytes = 100 * 16;
  L1Arbiter arbiter(chip);
  std::array<uint64_t, 2> moved{};
  for (Cycle now = 0; moved[0] < kBytes || moved[1] < kBytes; ++now) {
    for (unsigned i = 0; i < 2; ++i) {
      const L1Client client = i == 0 ? first : second;
      if (moved[i] == kBytes || now < arbiter.room_from(client, now)) continue;
      arbiter.book(client, {i * distance + moved[i], 16, 16}, now);
      moved[i] += 16;
    }
  }
  return std::max(arbiter.served_at(first), arbiter.served_at(second));
}

TEST_CASE("Streams that start in one L1 bank fall out of step, and then run side by side") {
  ChipDescription chip = *built_in_chip("wormhole");
  CHECK(stream_lines(chip, L1Client::packer0, L1Client::packer2, 512) == 101);
  CHECK(stream_lines(chip, L1Client::packer0, L1Client::packer2, 512 + 64) == 100);
  chip.l1.banks = 0;
  CHECK(stream_lines(chip, L1Client::packer0, L1Client::packer2, 512) == 0);
}

TEST_CASE("Only on Wormhole do unpacker 1 and packer 1 take turns at a port") {
  const ChipDescription wormhole = *built_in_chip("wormhole");
  const ChipDescription blackhole = *built_in_chip("blackhole");
  CHECK(stream_lines(wormhole, L1Client::unpacker1, L1Client::packer1, 128) ==
        Approx(200).margin(2));
  CHECK(stream_lines(wormhole, L1Client::unpacker0, L1Client::packer1, 128) == 100);
  CHECK(stream_lines(blackhole, L1Client::unpacker1, L1Client::packer1, 128) == 100);
}

TEST_CASE("Rows that lie a whole number of bank rounds apart are read one after the other") {
  const auto two_rows = [](const char* chip, uint64_t pitch) {
    L1Arbiter arbiter(*built_in_chip(chip));
    for (const uint64_t row : {0, 1}) arbiter.book(L1Client::unpacker0, {row * pitch, 32, 64}, 0);
    return arbiter.served_at(L1Client::unpacker0);
  };
  CHECK(two_rows("wormhole", 192) == 1);
  CHECK(two_rows("wormhole", 256) == 2);
  CHECK(two_rows("blackhole", 256) == 1);
  CHECK(two_rows("blackhole", 512) == 2);
}

}  // namespace
}  // namespace tensim::test
