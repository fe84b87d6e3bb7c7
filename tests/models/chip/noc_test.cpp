#include "models/chip/chip.hpp"
#include "sim/engine/systemc_context.hpp"
#include "tests/models/chip/noc_bench.hpp"

namespace tensim::test {
namespace {

constexpr GridPoint kA{1, 2};
constexpr GridPoint kB{3, 5};

TEST_CASE("A packet takes nine cycles a hop, one way round each torus") {
  const auto [chip, noc, to, named, hops] =
      GENERATE(table<const char*, unsigned, GridPoint, GridPoint, unsigned>({
          {"blackhole", 0, kA, kA, 0},
          {"blackhole", 0, kB, kB, 2 + 3},
          {"blackhole", 1, kB, kB, 15 + 9},
          {"wormhole", 0, {1, 1}, {1, 1}, 11},
          {"wormhole", 0, kB, {20, 22}, 2 + 3},
          {"wormhole", 1, kB, {20, 22}, 8 + 9},
          {"wormhole", 1, kB, {6, 6}, 8 + 9},  // NoC 1's own coordinates.
      }));
  NocBench bench(plain_chip(chip), GENERATE(SchedulerKind::fast, SchedulerKind::clocked));
  bench.write_word(kA, kFrom, 7);
  NocCommand command = write_of(4, kA, named);
  command.noc = noc;
  bench.issue(kA, command);
  CHECK(bench.await(to, kTo, 7) == one_word_cycles(hops));
}

TEST_CASE("Data is read and written a flit at a time") {
  NocBench bench(plain_chip("blackhole"));
  bench.write(kA, kFrom, ramp(1024));
  bench.issue(kA, write_of(1024, kA, kB));
  bench.advance(16 + 1 + 4);  // Four flits have left.
  CHECK(bench.counter(kA, kLeaving) == 1);
  bench.write(kA, kFrom, std::vector<uint8_t>(1024, 0xFF));
  bench.advance(one_word_cycles(5) + 5 - bench.now());  // Six have landed.
  std::vector<uint8_t> expected = ramp(4 * 64);
  expected.resize(6 * 64, 0xFF);
  expected.resize(1024, 0);
  CHECK(bench.bytes_at(kB, kTo, 1024) == expected);
  CHECK(bench.counter(kA, kLeaving) == 0);
}

TEST_CASE("Packets wait only for a link that they share") {
  // The long packet runs along row 2 to column 4, and then down.
  const auto [from, to, hops, delay] = GENERATE(table<GridPoint, GridPoint, unsigned, Cycle>({
      {{2, 2}, {3, 2}, 1, 9 + 257 - 100},
      {{2, 3}, {3, 3}, 1, 0},
      {{2, 11}, {2, 3}, 4, 0},  // It crosses the other inside a router.
      {{4, 3}, {4, 4}, 1, 4 * 9 + 257 - 100},
  }));
  NocBench bench(plain_chip("blackhole"));
  bench.write_word(from, kFrom, 7);
  bench.issue(kA, write_of(16384, kA, {4, 6}));
  bench.advance(100);
  bench.issue(from, write_of(4, from, to));
  CHECK(bench.await(to, kTo, 7) == one_word_cycles(hops) + delay);
}

TEST_CASE("A long transfer is split, and counted under its transaction ID") {
  const auto [chip, packets] =
      GENERATE(table<const char*, uint32_t>({{"blackhole", 3}, {"wormhole", 5}}));
  NocBench bench(plain_chip(chip));
  bench.write(kB, kFrom, ramp(40000));
  bench.issue(kA, {kRead, {kB, kFrom}, {kA, kTo}, 40000, 0, 5 << 10});
  CHECK(bench.counter(kA, kAwaited + 5) == packets);
  CHECK_THROWS_WITH(bench.issue(kA, write_of(4, kA, kB)), Catch::Contains("started again"));
  bench.settle();
  CHECK(bench.counter(kA, kAwaited + 5) == 0);
  CHECK(bench.counter(kA, kReadResponses) == packets);
  CHECK(bench.bytes_at(kA, kTo, 40000) == ramp(40000));
}

TEST_CASE("A multicast reaches the Tensix tiles of its rectangle") {
  const uint32_t flags = GENERATE(0U, kIncludeSource, kYFirst | kReservePath);
  constexpr GridPoint kSender{7, 11};
  constexpr GridPoint kOptedOut{10, 2};
  const ChipDescription chip = plain_chip("blackhole");
  NocBench bench(chip);
  bench.write_word(kSender, kFrom, 7);
  bench.write_word(kOptedOut, niu_base(0) + 0x108, 1 << 10);
  // It spans two other columns, and wraps around through two other rows.
  bench.issue(
      kSender,
      {kWrite | kMarked | kMulticast | flags, {kSender, kFrom}, {{10, 2}, kTo, {6, 11}}, 4});
  const Cycle reservation = (flags & kReservePath) != 0 ? 100 + 10 * (16 + 3 + 4) : 0;
  CHECK(bench.await({7, 2}, kTo, 7) == one_word_cycles(16 + 3 + 1) + reservation);
  bench.settle();
  uint32_t receivers = 0;
  for (const unsigned y : {10U, 11U, 2U, 3U}) {
    for (const unsigned x : {5U, 6U, 7U, 10U, 11U}) {
      const GridPoint tile{x, y};
      const bool receives = x >= 6 && x <= 10 && (y == 11 || y == 2) && tile != kOptedOut &&
                            (tile != kSender || flags == kIncludeSource);
      CHECK(bench.read_word(tile, kTo) == (receives ? 7 : 0));
      receivers += receives ? 1 : 0;
    }
  }
  CHECK(bench.read_word({9, 2}, kTo) == 0);
  CHECK(bench.counter(kSender, kWriteAcks) == receivers);
  CHECK(bench.counter(kSender, kAwaited) == (1 - receivers) % 256);
}

TEST_CASE("Byte enables and inline data write part of a line") {
  NocBench bench(plain_chip("wormhole"));
  bench.write(kA, kFrom, ramp(32));
  bench.issue(kA, write_of(0x80000006, kA, kB, kByteEnables));
  bench.issue(kA, {kWrite | kInline, {kB, kTo + 8}, {}, 0x0400'0100, 0xAABBCCDD, 0, 0, 1});
  bench.settle();
  CHECK(bench.read_word(kB, kTo) == 0x00030200);
  CHECK(bench.read_word(kB, kTo + 8) == 0x00BB00DD);
  CHECK(bench.read_word(kB, kTo + 28) == 0x20000000);
}

TEST_CASE("Atomics change the chosen word and return the addressed one") {
  const auto [code, held, operand, result] =
      GENERATE(table<uint32_t, uint32_t, uint32_t, uint32_t>({
          {0x107D, 0xFFFFFFFF, 3, 2},                    // Increment.
          {0x100D, 0x12F, 2, 0x121},                     // Within four bits.
          {0x4000 | 9 << 6 | 5 << 2 | 1, 5, 0, 9},       // Compare and swap.
          {0x4000 | 9 << 6 | 5 << 2 | 1, 21, 0, 21},     // Which fails.
          {0x3020, 0x11112222, 0xAAAABBBB, 0xAAAA2222},  // Swap one half.
          {0x6005, 1, 8, 8},                             // Swap.
          {0x7004, 1, 8, 8},
          {0xAC01, 1, 0xFFFFFFFE, 0xFFFFFFFE},           // Signed minimum.
          {0xAE01, 1, 0xFFFFFFFE, 1},                    // Unsigned.
          {0x9000, 0x3F800000, 0x40000000, 0x40400000},  // 1.0 + 2.0
          {0x9007, 0x01F0, 0x0120, 0x02FF},              // Saturating bytes.
      }));
  NocBench bench(plain_chip("blackhole"));
  bench.write_word(kB, kTo + 4, held);
  bench.issue(kA, {kAtomic | kMarked, {kB, kTo + 4}, {kA, kFrom}, code, operand});
  bench.settle();
  CHECK(bench.read_word(kB, kTo + 4) == result);
  CHECK(bench.read_word(kA, kFrom) == held);
  CHECK(bench.counter(kA, kAtomicResponses) == 1);
}

TEST_CASE("A stream register counts what other tiles add to it") {
  const auto [chip, size, update, space] =
      GENERATE(table<const char*, uint32_t, uint32_t, uint32_t>(
          {{"blackhole", 10, 270, 297}, {"wormhole", 4, 34, 64}}));
  const auto at = [](uint32_t index) { return map::kStreamRegisters + 9 * 0x1000 + 4 * index; };
  NocBench bench(plain_chip(chip));
  bench.write_word(kB, at(size), 10);
  bench.issue(kA, {kWrite | kInline, {kB, at(update)}, {}, 0, 0xFFFFFFFD << 6});
  bench.issue(kA, {kRead, {kB, at(space)}, {kA, kTo}, 4, 0, 0, 0, 1});
  bench.await(kA, kTo, 7);
  CHECK(bench.read_word(kB, at(size)) == 10);
}

TEST_CASE("Requests that the hardware does not define are refused") {
  const auto [command, message] = GENERATE(table<NocCommand, const char*>({
      {{kWrite, {kA, kFrom + 4}, {kB, kTo}, 16}, "multiple of 16"},
      {{kRead, {{17, 12}, 32}, {kA, kTo}, 16}, "multiple of 64"},
      {{kWrite, {kA, kFrom}, {kB, 0x17FFF0}, 32}, "past the end of L1"},
      {{kWrite, {kA, kFrom}, {kB, map::kSoftReset}, 8}, "fill a register"},
      {{kWrite, {kA, kFrom}, {kB, kTo}, 0}, "no bytes"},
      {{kWrite, {kA, kFrom}, {{20, 0}, kTo}, 4}, "outside the NoC"},
      {{kWrite, {kA, kFrom}, {{8, 2}, kTo}, 4}, "the tile at 8,2"},
      {{kWrite | kInline, {kB, kTo}, {}, 0xF}, "unsafe on Blackhole"},
      {{kRead | kMulticast, {kB, kFrom}, {kA, kTo}, 4}, "cannot be a multicast"},
      {{kAtomic, {{17, 12}, 0}, {}, 0x107C}, "not a word of L1"},
      {{kAtomic, {kB, 0}, {}, 0x2000}, "not a NoC atomic"},
  }));
  NocBench bench(plain_chip("blackhole"));
  CHECK_THROWS_WITH(bench.issue(kA, command), Catch::Contains(message));
}

TEST_CASE("Every tile of a DRAM channel shows the same memory, to its last byte") {
  const ChipDescription chip = plain_chip(GENERATE("blackhole", "wormhole"));
  NocBench bench(chip);
  for (uint32_t mark = 1; const DramChannel& channel : chip.dram_channels)
    bench.write_word(channel.tiles[0], channel.bytes - 4, mark++);
  for (uint32_t mark = 1; const DramChannel& channel : chip.dram_channels) {
    CHECK(bench.read_word(channel.tiles[2], channel.bytes - 4) == mark++);
    CHECK_THROWS_AS(bench.read_word(channel.tiles[1], channel.bytes), Fault);
  }
}

TEST_CASE("DRAM has a latency, and a bandwidth for each controller") {
  ChipDescription chip = plain_chip("wormhole");
  chip.dram = {500, 4000, 100, 2};  // Four bytes a cycle.
  constexpr GridPoint kDram{0, 1};
  const auto cycles_to_read = [&](uint32_t length, std::optional<uint64_t> second_address) {
    NocBench bench(chip);
    bench.issue(kA, {kRead, {kDram, 0}, {kA, kTo}, length});
    if (second_address)
      bench.issue(kA, {kRead, {{0, 11}, *second_address}, {kA, kFrom}, length, 0, 0, 0, 1});
    return bench.settle();
  };
  const Cycle round_trip = one_word_cycles(9 + 11) + one_word_cycles(1 + 1) - 2;
  CHECK(cycles_to_read(4, {}) == round_trip + 500);
  CHECK(cycles_to_read(8192, {}) == round_trip + 500 + 2047);
  CHECK(cycles_to_read(8192, 8192) > round_trip + 500 + 2 * 2000);
  CHECK(cycles_to_read(8192, 1 << 30) < round_trip + 500 + 2048 + 300);
}

// Each tile waits for a token, copies through DRAM, multicasts, and passes the token on.
std::vector<uint64_t> run_ring(const ChipDescription& chip, SchedulerKind scheduler, Cycle stride) {
  constexpr uint32_t kToken = 0x8000;
  const std::vector<GridPoint> ring = {{1, 2}, {2, 2}, {7, 9}, {2, 3}};
  const GridPoint dram = chip.dram_channels[1].tiles[0];
  NocBench bench(chip, scheduler);
  for (size_t i = 0; i < ring.size(); ++i) {
    const GridPoint tile = ring[i];
    Program program;
    // These race with each other, so the data depends on every cycle.
    program.store(bench.stores_for({kWrite, {tile, kFrom}, {dram, 0}, 1024}));
    program.store(bench.stores_for(
        {kWrite | kMulticast, {tile, kFrom}, {{2, 3}, kFrom + 512, {1, 2}}, 2048, 0, 0, 0, 1}));
    if (i > 0) program.await(kToken, 1);
    program.store(bench.stores_for({kRead, {dram, 0}, {tile, kTo}, 1024, 0, 0, 0, 2}));
    program.await(counter_address(kReadResponses), 1);
    const GridPoint next = ring[(i + 1) % ring.size()];
    program.store(bench.stores_for({kAtomic, {next, kToken}, {}, 0x107C, 1, 0, 0, 3}));
    program.await(kToken, 2);  // Which never comes.
    bench.write(tile, kFrom + 16 * i, ramp(2048));
    bench.start(tile, program);
  }
  while (bench.now() < 600) bench.advance(stride);
  bench.await(ring[0], kToken, 1);
  std::vector<uint64_t> outcome = {bench.now(), bench.settle()};
  for (const GridPoint tile : ring) {
    CHECK_THAT(bench.waits(tile).at(0).what, Catch::Contains("polls"));
    outcome.push_back(bench.activity(tile).at(0).busy_cycles);
    for (const uint32_t address : {kFrom, kTo}) {
      const std::vector<uint8_t> bytes = bench.bytes_at(tile, address, 3072);
      outcome.insert(outcome.end(), bytes.begin(), bytes.end());
    }
  }
  return outcome;
}

TEST_CASE("The schedulers agree across tiles, up to the cycle of a deadlock") {
  ChipDescription chip = chip_named(GENERATE("blackhole", "wormhole"));
  chip.noc.hop_latency = GENERATE(1, 9, 30);
  const std::vector<uint64_t> reference = run_ring(chip, SchedulerKind::clocked, 600);
  CHECK(run_ring(chip, SchedulerKind::fast, GENERATE(1, 25, 600)) == reference);
}

TEST_CASE("A core that polls a NoC counter is parked") {
  NocBench bench(plain_chip("blackhole"));
  Program program;
  program.await(counter_address(kReadResponses), 1);
  program.store({{kFrom, 7}});
  bench.start(kA, program);
  CHECK(bench.settle() < 200);
  bench.issue(kA, {kRead, {kB, kFrom}, {kA, kTo}, 4});
  bench.await(kA, kFrom, 7);
}

TEST_CASE("A chip in a bench of the user's own has every tile in its hierarchy") {
  ChipDescription description = plain_chip("blackhole");
  description.tensix_columns = {1, 3};
  description.tensix_rows = {2, 5};
  const Stores stores = NocBench(description).stores_for(write_of(4, kA, kB));
  const SystemcContext context;
  const SystemcContext::Scope scope(context);
  Chip chip("chip", description);
  sc_core::sc_get_curr_simcontext()->initialize(true);
  CHECK(sc_core::sc_find_object("chip.tile_3_2.niu1") != nullptr);
  chip.node(kA).write(kFrom, ramp(4));
  for (const auto& [address, value] : stores) chip.node(kA).write(address, bytes_of(value));
  while (!chip.quiescent()) chip.step_every_part();
  std::vector<uint8_t> landed(4);
  chip.node(kB).read(kTo, landed);
  CHECK(landed == ramp(4));
  CHECK(chip.now() == one_word_cycles(5));
}

}  // namespace
}  // namespace tensim::test
