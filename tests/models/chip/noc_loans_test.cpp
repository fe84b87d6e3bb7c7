// Cores that run ahead through their NoC commands, while other tiles reach into the same registers.
// There are enough tiles for them to pass each other before the first packet.
#include <random>

#include "models/chip/floorplan.hpp"
#include "tests/models/chip/noc_bench.hpp"

namespace tensim::test {
namespace {

class Neighbours {
 public:
  Neighbours(const ChipDescription& chip, unsigned seed, SchedulerKind scheduler,
             unsigned threads = 1)
      : bench_(chip, scheduler, threads),
        floorplan_(chip),
        random_(seed),
        dram_(chip.dram_channels[0].tiles[0]) {}

  std::vector<uint64_t> outcome() {
    bench_.write(dram_, kFrom, ramp(kBytes));
    for (unsigned index = 0; index < kTiles; ++index) {
      bench_.write(tile_at(index), kFrom + 4 * below(50), ramp(kBytes));
      bench_.start(tile_at(index), program_for(tile_at(index)));
    }
    std::vector<uint64_t> seen;
    for (unsigned visit = below(4); visit > 0; --visit) {
      bench_.advance(1 + below(500));
      const GridPoint tile = tile_at(below(kTiles));
      seen.push_back(bench_.read_word(tile, any_register()));
    }
    seen.push_back(bench_.settle());
    for (unsigned index = 0; index < kTiles; ++index) {
      const std::vector<uint8_t> bytes = bench_.bytes_at(tile_at(index), kFrom, kTo - kFrom + 1024);
      seen.push_back(std::hash<std::string>()({bytes.begin(), bytes.end()}));
      seen.push_back(bench_.activity(tile_at(index)).at(0).busy_cycles);
    }
    return seen;
  }

 private:
  static constexpr unsigned kTiles = 9;
  static constexpr uint32_t kBytes = 4096;
  static constexpr uint32_t kTurns = 12;
  static constexpr uint32_t kSum = kFrom + 2 * kBytes;

  static GridPoint tile_at(unsigned index) { return {1 + index % 3, 2 + index / 3}; }
  uint32_t below(uint32_t limit) { return random_() % limit; }

  uint32_t any_register() {
    const unsigned noc = below(2);
    const std::array<uint32_t, 6> addresses = {bench_.command_register(noc),
                                               bench_.data_register(noc),
                                               niu_base(noc),
                                               counter_address(kCommandsAccepted, noc),
                                               counter_address(kAwaited, noc),
                                               counter_address(kReadResponses, noc)};
    return addresses.at(below(addresses.size()));
  }

  NocCommand any_command(GridPoint tile, uint32_t turn) {
    const GridPoint other = tile_at(below(kTiles));
    const End here{tile, kFrom + 64 * below(32)};
    const End there{below(3) == 0 ? dram_ : other, kFrom + 64 * below(32)};
    const uint32_t length = 16U << below(8);
    const uint32_t read = any_register();
    const uint32_t written = bench_.data_register(below(2));
    switch (below(8)) {
      case 0:
      case 1: return {kRead, {other, read}, {tile, kTo + 64 * turn + read % 64}, 4};
      case 2: return {kWrite, {tile, kFrom + written % 64}, {other, written}, 4};
      case 3: return {kWrite | kMarked, here, there, length};
      default: return {kRead, there, here, length};
    }
  }

  Program program_for(GridPoint tile) {
    Program program;
    program.count_down(1 + below(300));
    for (uint32_t turn = 0, noc = 0; turn < kTurns; ++turn) {
      if (below(3) == 0) noc = below(2);
      NocCommand command = any_command(tile, turn);
      command.data = turn;
      command.noc = noc;
      for (End* end : {&command.target, &command.back})
        end->tile = floorplan_.mirrored_for(noc, end->tile);
      program.await(bench_.command_register(noc), 0);
      program.store(bench_.stores_for(command));
      if (below(4) == 0) program.add_to_sum(any_register());
      if (below(4) == 0) program.add_to_sum(kFrom + 4 * below(kBytes / 4));
      if (below(4) == 0) program.await(counter_address(kAwaited, noc), 0);
      if (below(4) == 0) program.count_down(1 + below(60));
    }
    program.add_to_sum(map::kWallClockLow);
    program.store_sum(kSum);
    return program;
  }

  NocBench bench_;
  Floorplan floorplan_;
  std::mt19937 random_;
  GridPoint dram_;
};

// A core borrows only in code that it has fetched, and these programs run theirs once.
ChipDescription with_all_code_fetched(std::string_view name) {
  ChipDescription chip = chip_named(name);
  chip.riscv.instruction_cache_lines = 0;
  return chip;
}

TEST_CASE("The schedulers agree when tiles use each other's NoC registers") {
  const ChipDescription chip = with_all_code_fetched(GENERATE("blackhole", "wormhole"));
  const unsigned seed = GENERATE(range(0U, 20U));
  CAPTURE(chip.generation, seed);
  CHECK(Neighbours(chip, seed, SchedulerKind::fast, 1 + seed % 2).outcome() ==
        Neighbours(chip, seed, SchedulerKind::clocked).outcome());
}

TEST_CASE("A read from another tile finds a command accepted no sooner than it is") {
  constexpr GridPoint kSender{1, 2}, kReader{2, 2};
  const ChipDescription chip = with_all_code_fetched("blackhole");
  const auto count_read_at = [&](Cycle cycle, SchedulerKind scheduler) {
    NocBench bench(chip, scheduler);
    Program program;
    program.count_down(100);
    for (unsigned turn = 0; turn < 2; ++turn) {
      program.await(bench.command_register(0), 0);
      program.store(bench.stores_for({kRead, {kReader, kFrom}, {kSender, kTo}, 64}));
    }
    bench.start(kSender, program);
    bench.advance(cycle);
    const uint32_t counter = counter_address(kCommandsAccepted);
    bench.issue(kReader, {kRead, {kSender, counter}, {kReader, kTo + counter % 64}, 4});
    bench.settle();
    return bench.read_word(kReader, kTo + counter % 64);
  };
  std::vector<uint32_t> fast, clocked;
  for (Cycle cycle = 110; cycle < 210; ++cycle) {
    fast.push_back(count_read_at(cycle, SchedulerKind::fast));
    clocked.push_back(count_read_at(cycle, SchedulerKind::clocked));
  }
  CHECK(clocked.front() == 0);
  CHECK(clocked.back() == 2);
  CHECK(fast == clocked);
}

}  // namespace
}  // namespace tensim::test
