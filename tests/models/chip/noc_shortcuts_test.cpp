// The fast scheduler moves a packet's data in one copy and leaves a barrier's core asleep. Nothing
// may show it.
#include <random>

#include "tests/models/chip/noc_bench.hpp"

namespace tensim::test {
namespace {

constexpr uint32_t kSum = 0x8000;

// Two tiles copy to and from each other and DRAM, while their cores read and write the same bytes.
std::vector<uint64_t> run_meddlers(const ChipDescription& chip, SchedulerKind scheduler,
                                   unsigned seed) {
  constexpr std::array<GridPoint, 2> kTiles = {{{1, 2}, {2, 2}}};
  constexpr std::array<uint32_t, 4> kLateCounters = {5, 49, kWriteFlitsReceived, 60};
  std::mt19937 random(seed);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  const GridPoint dram = chip.dram_channels[0].tiles[0];
  NocBench bench(chip, scheduler);
  bench.write(dram, kFrom, ramp(8192));
  for (const GridPoint tile : kTiles) {
    Program program;
    for (unsigned turn = 0; turn < 16; ++turn) {
      const End here{tile, kFrom + 64 * below(48)};
      const End there{below(3) == 0 ? dram : kTiles[below(2)], kFrom + 64 * below(48)};
      const uint32_t length = 16 * (1 + below(200));
      program.await(bench.command_register(0), 0);
      program.store(bench.stores_for(below(2) == 0
                                         ? NocCommand{kRead, there, here, length}
                                         : NocCommand{kWrite | kMarked, here, there, length}));
      for (unsigned access = below(12); access > 0; --access) {
        const uint32_t address = kFrom + 4 * below(1500);
        below(3) == 0 ? program.store({{address, random()}}) : program.add_to_sum(address);
      }
      if (seed % 2 == 1 && turn > 8) program.add_to_sum(counter_address(kLateCounters[below(4)]));
    }
    program.store_sum(kSum);
    bench.write(tile, kFrom + 4 * below(50), ramp(6400));
    bench.start(tile, program);
  }
  std::vector<uint64_t> outcome = {bench.settle()};
  for (const GridPoint place : {kTiles[0], kTiles[1], dram}) {
    const std::vector<uint8_t> bytes = bench.bytes_at(place, kFrom, 8192);
    outcome.push_back(std::hash<std::string>()({bytes.begin(), bytes.end()}));
    outcome.push_back(bench.read_word(place, kSum));
  }
  for (uint32_t counter = 0; counter < 62; ++counter)
    outcome.push_back(bench.counter(kTiles[0], counter));
  return outcome;
}

TEST_CASE("The schedulers agree when cores use the bytes and counts of packets on their way") {
  const ChipDescription chip = chip_named(GENERATE("blackhole", "wormhole"));
  const unsigned seed = GENERATE(range(0U, 20U));
  CAPTURE(seed);
  CHECK(run_meddlers(chip, SchedulerKind::fast, seed) ==
        run_meddlers(chip, SchedulerKind::clocked, seed));
}

TEST_CASE("A core runs the code that a packet has brought so far") {
  constexpr GridPoint kRunner{2, 2};
  const auto sum_under = [&](SchedulerKind scheduler, Cycle head_start) {
    // Each word adds one to the sum. The packet replaces them with words that add two.
    const auto adding = [](uint32_t amount) {
      Program program;
      for (unsigned word = 0; word < 400; ++word) program.add_constant_to_sum(amount);
      program.store_sum(kSum);
      return program;
    };
    NocBench bench(plain_chip("wormhole"), scheduler);
    for (uint32_t at = kFrom; const uint32_t word : adding(2).words)
      bench.write_word({1, 2}, std::exchange(at, at + 4), word);
    bench.start(kRunner, adding(1));
    bench.advance(head_start);
    bench.issue({1, 2}, {kWrite, {{1, 2}, kFrom}, {kRunner, 0}, 1600});
    bench.settle();
    return bench.read_word(kRunner, kSum);
  };
  const Cycle head_start = GENERATE(1, 100, 300);
  const uint32_t sum = sum_under(SchedulerKind::clocked, head_start);
  CHECK((sum > 400 && sum < 800));
  CHECK(sum_under(SchedulerKind::fast, head_start) == sum);
}

TEST_CASE("A read has what DRAM held in its turn, whatever is written before it lands") {
  constexpr GridPoint kDram{0, 1};
  ChipDescription chip = plain_chip("wormhole");
  chip.dram.latency = 1000;
  NocBench bench(chip);
  bench.write(kDram, 0, ramp(4096));
  bench.issue({1, 2}, {kRead, {kDram, 0}, {{1, 2}, kTo}, 4096});
  bench.advance(500);
  bench.write_word(kDram, 8, 0);
  bench.settle();
  CHECK(bench.bytes_at({1, 2}, kTo, 4096) == ramp(4096));
  CHECK(bench.read_word(kDram, 8) == 0);
  CHECK(bench.read_word(kDram, 12) == 0x100F0E0D);
}

TEST_CASE("DRAM keeps pages that lie far apart, and reads as zero between them") {
  constexpr GridPoint kDram{0, 1};
  constexpr std::array<uint64_t, 4> kAddresses = {0x3000'0000, 0xFF'F800, 0, 0x7FFF'F000};
  NocBench bench(plain_chip("wormhole"));
  for (const uint64_t address : kAddresses) bench.write(kDram, address, ramp(4096));
  const auto read_by_tile = [&](uint64_t address) {
    bench.issue({1, 2}, {kRead, {kDram, address}, {{1, 2}, kTo}, 4096});
    bench.settle();
    return bench.bytes_at({1, 2}, kTo, 4096);
  };
  for (const uint64_t address : kAddresses) CHECK(read_by_tile(address) == ramp(4096));
  for (const uint64_t address : {0x8000, 0x200'0000, 0x3001'0000})
    CHECK(read_by_tile(address) == std::vector<uint8_t>(4096));
}

TEST_CASE("A barrier ends in the same cycle, however many answers its core has slept through") {
  constexpr GridPoint kReader{1, 2};
  const auto run = [&](SchedulerKind scheduler, Cycle gap) {
    NocBench bench(chip_named("blackhole"), scheduler);
    Program program;
    program.await(counter_address(kReadResponses), 4);
    program.store({{kSum, 7}});
    bench.start(kReader, program);
    std::vector<uint64_t> outcome;
    for (unsigned buffer = 0; buffer < 4; ++buffer) {
      bench.advance(gap);
      const CoreRegisters registers = bench.registers(kReader, CoreId::brisc).value();
      outcome.insert(outcome.end(), registers.x.begin(), registers.x.end());
      bench.issue(kReader, {kRead, {{2, 2}, kFrom}, {kReader, kTo}, 64, 0, 0, 0, buffer});
    }
    outcome.push_back(bench.await(kReader, kSum, 7));
    outcome.push_back(bench.activity(kReader).at(0).busy_cycles);
    return outcome;
  };
  const Cycle gap = GENERATE(range(180, 220, 3));
  CHECK(run(SchedulerKind::fast, gap) == run(SchedulerKind::clocked, gap));
}

}  // namespace
}  // namespace tensim::test
