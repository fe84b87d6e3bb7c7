// Congestion, the cost of a command, and DRAM's queue.
#include <random>

#include "tests/models/chip/noc_bench.hpp"

namespace tensim::test {
namespace {

constexpr uint32_t kLongest = 16384;  // 256 flits on Blackhole.

TEST_CASE("A packet that waits holds its channel on the links behind its header") {
  // The second packet waits at 4,2 for the first, with its tail still in row 2.
  const auto [channel, held_up] = GENERATE(table<uint32_t, bool>({{1, true}, {2, false}}));
  NocBench bench(plain_chip("blackhole"));
  bench.issue({4, 2}, write_of(kLongest, {4, 2}, {4, 3}, on_channel(1)));
  bench.issue({1, 2}, write_of(kLongest, {1, 2}, {4, 3}, on_channel(1)));
  bench.advance(300);
  bench.write_word({2, 2}, kFrom, 7);
  bench.issue({2, 2}, write_of(4, {2, 2}, {3, 2}, on_channel(channel)));
  // It goes on when the first has passed, and by then two buffers of its flits are past 2,2.
  const Cycle tail_passes = (16 + 5 + 257) + 257 - 2 * 16;
  CHECK(bench.await({3, 2}, kTo, 7) ==
        one_word_cycles(1) + (held_up ? tail_passes - (300 + 16 + 5) : 0));
}

TEST_CASE("A lone header passes the data of another channel, but not of its own") {
  const auto [channel, delay] = GENERATE(table<uint32_t, Cycle>({{1, 9 + 257 - 100}, {2, 0}}));
  NocBench bench(plain_chip("blackhole"));
  bench.issue({1, 2}, write_of(kLongest, {1, 2}, {4, 2}, on_channel(1)));
  bench.advance(100);
  bench.issue({2, 2}, {kAtomic | on_channel(channel), {{3, 2}, kTo}, {}, 0x107C, 7});
  CHECK(bench.await({3, 2}, kTo, 7) == one_word_cycles(1) - 1 + delay);
}

TEST_CASE("Senders that share a link are held back to its pace, and take turns") {
  constexpr uint32_t kPackets = 16;
  const uint32_t flags = GENERATE(0U, on_channel(1));
  NocBench bench(plain_chip("blackhole"));
  for (const GridPoint tile : {GridPoint{1, 2}, {2, 2}})
    bench.issue(tile, write_of(kPackets * kLongest, tile, {3, 2}, flags));
  bench.advance(kPackets * 257);
  for (const GridPoint tile : {GridPoint{1, 2}, {2, 2}}) {
    CHECK(bench.counter(tile, kLeaving) >= kPackets / 2 - 2);
    CHECK(bench.counter(tile, kLeaving) <= kPackets / 2);
  }
  bench.settle();
  CHECK(bench.now() == one_word_cycles(1) - 2 + 2 * kPackets * 257);
}

TEST_CASE("Each multicast reserves its path, unless it is linked to the one before") {
  const auto cycles = [](uint32_t flags) {
    NocBench bench(plain_chip("blackhole"));
    bench.issue(
        {1, 2},
        {kWrite | kMulticast | flags, {{1, 2}, kFrom}, {{3, 5}, kTo, {1, 2}}, 3 * kLongest});
    return bench.settle();
  };
  const Cycle reservation = 100 + 10 * (2 + 3);
  CHECK(cycles(kReservePath) == cycles(0) + 3 * reservation);
  CHECK(cycles(kReservePath | kLinked) == cycles(0) + reservation);
}

TEST_CASE("A channel takes time to pass to data that waits, but not to an acknowledgement") {
  const auto cycles = [](uint32_t handover_latency, bool multicast) {
    ChipDescription chip = plain_chip("blackhole");
    chip.noc.handover_latency = handover_latency;
    NocBench bench(chip);
    if (multicast) {
      bench.issue({1, 2},
                  {kWrite | kMarked | kMulticast, {{1, 2}, kFrom}, {{7, 11}, kTo, {1, 2}}, 4});
    } else {
      for (const GridPoint tile : {GridPoint{1, 2}, {2, 2}})
        bench.issue(tile, write_of(kLongest, tile, {3, 2}, on_channel(1)));
    }
    return bench.settle();
  };
  CHECK(cycles(5, false) == cycles(0, false) + 5);
  CHECK(cycles(5, true) == cycles(0, true));
}

TEST_CASE("L1 feeds each NoC at its own rate, and a transfer to itself at no more than another") {
  const auto [noc, to, hops, waits] = GENERATE(table<unsigned, GridPoint, unsigned, Cycle>(
      {{0, {3, 2}, 1, 0}, {1, {1, 2}, 1, 256}, {0, {2, 2}, 0, 64}, {1, {2, 2}, 0, 256}}));
  ChipDescription chip = plain_chip("blackhole");
  chip.noc.noc1_read_percent = 50;
  chip.noc.loopback_read_percent = 80;
  NocBench bench(chip);
  NocCommand command = write_of(kLongest, {2, 2}, to);
  command.noc = noc;
  bench.issue({2, 2}, command);
  CHECK(bench.settle() == one_word_cycles(hops) + 255 + waits);
}

TEST_CASE("A command buffer stays busy for the command latency") {
  ChipDescription chip = plain_chip("blackhole");
  chip.noc.command_latency = 7;
  NocBench bench(chip);
  bench.issue({1, 2}, write_of(4, {1, 2}, {2, 2}));
  bench.advance(7);
  CHECK(bench.read_word({1, 2}, niu_base(0) + 0x40) == 1);
  bench.advance(1);
  CHECK(bench.read_word({1, 2}, niu_base(0) + 0x40) == 0);
}

TEST_CASE("DRAM charges for each request, and acknowledges writes that it has buffered") {
  const auto cycles = [](bool reads, auto change) {
    ChipDescription chip = plain_chip("wormhole");
    chip.dram = {0, 4000, 100, 2};  // Four bytes a cycle.
    change(chip.dram);
    NocBench bench(chip);
    bench.issue({1, 2}, reads ? NocCommand{kRead, {{0, 1}, 0}, {{1, 2}, kTo}, 3 * 8192}
                              : write_of(3 * 8192, {1, 2}, {0, 1}, kMarked));
    while (bench.counter({1, 2}, reads ? kReadResponses : kWriteAcks) < 3 && bench.now() < 9999)
      bench.advance(1);
    return bench.now();
  };
  const bool reads = GENERATE(true, false);
  const Cycle plain = cycles(reads, [](auto&) {});
  CHECK(cycles(reads, [](auto& dram) { dram.request_cycles = 10; }) == plain + (reads ? 20 : 30));
  CHECK(cycles(reads, [](auto& dram) { dram.extra_read_latency = 9; }) == plain + (reads ? 9 : 0));
  CHECK(cycles(reads, [](auto& dram) { dram.extra_write_latency = 9; }) == plain + (reads ? 0 : 9));
  CHECK(cycles(reads, [](auto& dram) { dram.write_buffer_bytes = 400; }) ==
        plain - (reads ? 0 : 100));
}

TEST_CASE("A response changes channel to pass one that is held up") {
  // The long answer from 1,2 waits at 4,2 for the link down, with its tail still in row 2.
  const auto cycles = [](bool crowded) {
    NocBench bench(plain_chip("blackhole"));
    bench.write_word({2, 2}, kFrom, 7);
    if (crowded) bench.issue({4, 3}, {kRead, {{1, 2}, kFrom}, {{4, 3}, kTo}, kLongest});
    bench.advance(200);
    bench.issue({3, 2}, {kRead, {{2, 2}, kFrom}, {{3, 2}, kTo}, 4});
    bench.advance(30);
    if (crowded) bench.issue({4, 11}, write_of(kLongest, {4, 11}, {4, 3}));
    return bench.await({3, 2}, kTo, 7);
  };
  // It waits until the long answer's turn on the link ends, but not for the channel that it holds.
  const Cycle turn_ends = (26 + 25 * 9) + 21 + 9 + 257;
  const Cycle at_router = 200 + (26 + 16 * 9) + 21;
  CHECK(cycles(true) == cycles(false) + turn_ends - at_router);
}

TEST_CASE("Writes to DRAM on four channels of a link leave each other a quarter of its rate") {
  constexpr uint32_t kPackets = 32;
  const auto [writers, flags, cycles_per_packet] = GENERATE(table<unsigned, uint32_t, double>(
      {{4, on_channel(1), 8192 / 24.0}, {3, 0, 8192 / 24.0}, {4, 0, 257 * 16 / 4}}));
  ChipDescription chip = plain_chip("wormhole");
  chip.dram.efficiency_percent = 100;
  NocBench bench(chip);
  for (unsigned x = 1; x <= writers; ++x)
    bench.issue({x, 2}, write_of(kPackets * 8192, {x, 2}, {5, 2}, flags));
  CHECK(bench.settle() == Approx(writers * kPackets * cycles_per_packet).epsilon(0.04));
}

TEST_CASE("A packet is slowed by the narrowest buffer on its way, however many there are") {
  const unsigned hops = GENERATE(1U, 5U);
  const auto cycles = [hops](uint32_t shared_flits) {
    ChipDescription chip = plain_chip("blackhole");
    chip.noc.shared_buffer_flits = shared_flits;
    NocBench bench(chip);
    bench.issue({1, 2}, write_of(kLongest, {1, 2}, {1 + hops, 2}));
    return bench.settle();
  };
  CHECK(cycles(15) == cycles(48));
  CHECK(cycles(7) == cycles(48) + 257);
  CHECK(cycles(3) == cycles(48) + 3 * 257);
}

TEST_CASE("Reads that a tile has no slot for wait in the network, and hold up what follows") {
  const uint32_t slots = GENERATE(2U, 3U, 6U);
  const auto cycles = [](uint32_t read_slots) {
    ChipDescription chip = plain_chip("blackhole");
    chip.noc.read_slots = read_slots;
    NocBench bench(chip);
    bench.issue({1, 2}, {kRead, {{2, 2}, kFrom}, {{1, 2}, kTo}, 8 * kLongest});
    bench.issue({1, 2}, {kAtomic, {{3, 2}, kTo}, {}, 0x107C, 7, 0, 0, 1});
    return bench.await({3, 2}, kTo, 7);
  };
  // The last read gets the slot of an earlier one, whose response follows the others' out.
  const Cycle first_response_enters = (16 + 5 + 9 + 5) + 16 + 5;
  CHECK(cycles(slots) == first_response_enters + (7 - slots) * 257 + 1 + 9 + 5 + 1);
  CHECK(cycles(8) < 100);
}

// Every tile of a block reads from each of them in turn. Returns the cycles taken.
Cycle read_all_from_all(const ChipDescription& chip, SchedulerKind scheduler) {
  constexpr uint32_t kBytes = 2048;
  std::vector<GridPoint> tiles;
  for (const unsigned x : {1U, 2U, 3U, 4U, 6U, 7U, 8U, 9U})
    for (const unsigned y : {1U, 2U, 3U, 4U, 7U, 8U, 9U, 10U}) tiles.push_back({x, y});
  NocBench bench(chip, scheduler);
  for (const GridPoint tile : tiles) {
    Program program;
    for (const GridPoint peer : tiles) {
      program.await(niu_base(0) + 0x28, 0);
      program.store(bench.stores_for({kRead | on_channel(1), {peer, kFrom}, {tile, kTo}, kBytes}));
    }
    bench.start(tile, program);
  }
  const Cycle cycles = bench.settle();
  for (const GridPoint tile : tiles) REQUIRE(bench.counter(tile, kReadResponses) == tiles.size());
  return cycles;
}

TEST_CASE("Tiles that all read from each other exhaust the shared buffers, but get every answer") {
  ChipDescription chip = chip_named("wormhole");
  const Cycle cycles = read_all_from_all(chip, SchedulerKind::fast);
  CHECK(read_all_from_all(chip, SchedulerKind::clocked) == cycles);
  chip.noc.shared_buffer_flits = 16 * chip.noc.buffer_flits;
  CHECK(read_all_from_all(chip, SchedulerKind::fast) < cycles * 3 / 4);
}

TEST_CASE("A tile's requests stay in order, whichever channel the hardware gives them") {
  NocBench bench(plain_chip("wormhole"));
  bench.write({2, 2}, kFrom, ramp(8192));
  for (const unsigned x : {1U, 3U, 4U}) bench.issue({x, 2}, write_of(4 * 8192, {x, 2}, {5, 2}));
  bench.advance(100);
  bench.issue({2, 2}, {kWrite, {{2, 2}, kFrom}, {{5, 2}, 0}, 8192});
  bench.issue({2, 2}, {kRead, {{5, 2}, 0}, {{2, 2}, kTo}, 8192, 0, 0, 0, 1});
  bench.settle();
  CHECK(bench.bytes_at({2, 2}, kTo, 8192) == ramp(8192));
}

TEST_CASE("DRAM is slow to write again the same short part of a row") {
  const auto [address, length, stride, is_slow] =
      GENERATE(table<uint32_t, uint32_t, uint32_t, bool>({{0, 64, 0, true},
                                                          {0, 64, 64, false},
                                                          {0, 128, 0, false},
                                                          {2048 - 64, 256, 0, true},
                                                          {2048 - 192, 256, 0, true},
                                                          {2048 - 128, 256, 0, false}}));
  const auto cycles = [first = address, bytes = length, step = stride](uint32_t rewrite_cycles) {
    ChipDescription chip = plain_chip("wormhole");
    chip.dram.rewrite_cycles = rewrite_cycles;
    NocBench bench(chip);
    for (unsigned turn = 0; turn < 4; ++turn) {
      bench.issue({1, 2},
                  {kWrite | kMarked, {{1, 2}, kFrom}, {{0, 1}, first + turn * step}, bytes});
      bench.advance(20);
    }
    while (bench.counter({1, 2}, kWriteAcks) < 4 && bench.now() < 9999) bench.advance(1);
    return bench.now();
  };
  CHECK(cycles(100) - cycles(0) == (is_slow ? 3 * (100 - 20) : 0));
}

const std::vector<GridPoint> kCrowd = {{1, 2}, {2, 2}, {7, 2}, {1, 3}, {2, 3}, {2, 9}, {7, 9}};

// Each tile starts transfers of every kind, over the same few addresses. With `stride`, the result
// has all that the host can see at intervals, and otherwise only the cycles taken.
std::vector<uint64_t> run_crowd(NocBench& bench, const ChipDescription& chip, unsigned seed,
                                Cycle stride) {
  std::mt19937 random(seed);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  for (const GridPoint tile : kCrowd) {
    Program program;
    for (unsigned turn = 0; turn < 12; ++turn) {
      const End here{tile, kFrom + 64 * below(32)};
      const End there{
          below(4) == 0 ? chip.dram_channels[0].tiles[below(3)] : kCrowd[below(kCrowd.size())],
          kFrom + 64 * below(32)};
      const uint32_t length = 16 * (1 + below(below(2) == 0 ? 8 : 256));
      const std::array<NocCommand, 4> commands = {{
          {kRead, there, here, length},
          {kWrite | kMarked | on_channel(below(4)), here, there, length},
          {kWrite | kMarked | kMulticast | kIncludeSource, here, {{2, 3}, kFrom, {1, 2}}, length},
          {kAtomic | kMarked, {kCrowd[below(kCrowd.size())], kFrom}, here, 0x107C, turn},
      }};
      program.await(bench.command_register(0), 0);
      program.store(bench.stores_for(commands[below(commands.size())]));
    }
    program.await(kFrom + 64 * below(32), 0xDEAD);  // So that a parked core watches the data.
    bench.write_word(tile, map::kSoftReset,
                     bench.read_word(tile, map::kSoftReset) | map::kSoftResetBit[0]);
    bench.write(tile, kFrom + 16 * below(8), ramp(6000));
    bench.start(tile, program);
  }
  const Cycle start = bench.now();
  std::vector<uint64_t> outcome;
  while (stride != 0 && bench.now() < start + 1500) {
    bench.advance(stride);
    for (const GridPoint tile : kCrowd) {
      const std::vector<uint8_t> bytes = bench.bytes_at(tile, kFrom, 6144);
      outcome.push_back(std::hash<std::string>()({bytes.begin(), bytes.end()}));
      for (const uint32_t counter : {kWriteAcks, kReadResponses, kLeaving, kWriteFlitsReceived})
        outcome.push_back(bench.counter(tile, counter));
    }
  }
  bench.settle();
  outcome.push_back(bench.now() - start);
  return outcome;
}

TEST_CASE("The schedulers agree on congested traffic, whenever the host looks") {
  ChipDescription chip = chip_named(GENERATE("blackhole", "wormhole"));
  const unsigned seed = GENERATE(range(0U, 12U));
  if (seed % 3 == 1) chip.noc.buffer_flits = chip.noc.hop_latency = 1 + seed / 3;
  if (seed % 3 == 2) chip.noc.request_latency = chip.noc.response_latency = 3 * seed - 5;
  if (seed % 4 == 3) chip.noc.read_slots = chip.noc.shared_buffer_flits = 1;
  CAPTURE(seed);
  NocBench clocked(chip, SchedulerKind::clocked);
  NocBench fast(chip, SchedulerKind::fast);
  CHECK(run_crowd(fast, chip, seed, 41 + seed) == run_crowd(clocked, chip, seed, 41 + seed));
}

TEST_CASE("An idle chip keeps no timing state") {
  const ChipDescription chip = chip_named(GENERATE("blackhole", "wormhole"));
  NocBench used(chip);
  for (unsigned seed = 0; seed < 8; ++seed) {
    NocBench fresh(chip);
    CHECK(run_crowd(used, chip, seed, 0) == run_crowd(fresh, chip, seed, 0));
  }
}

}  // namespace
}  // namespace tensim::test
