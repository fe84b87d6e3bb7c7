// The registers that dprint and debuggers read.
#include <catch2/catch.hpp>
#include <set>

#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

using Catch::Contains;
using enum CoreId;

constexpr uint32_t kBusControl = 0xFFB12054;
constexpr uint32_t kConfigIndex = 0xFFB12058;
constexpr uint32_t kBusData = 0xFFB1205C;
constexpr uint32_t kArrayEnable = 0xFFB12060;
constexpr uint32_t kArrayCommand = 0xFFB12064;
constexpr uint32_t kArrayData = 0xFFB1206C;
constexpr uint32_t kConfigData = 0xFFB12078;

constexpr uint32_t signals(uint32_t chain, uint32_t group, uint32_t word) {
  return 1 << 29 | word << 25 | chain << 16 | group;
}
constexpr uint32_t dest_word(uint32_t row, uint32_t word) { return 2 << 16 | word << 12 | row; }

uint32_t sample(Bench& bench, uint32_t control) {
  return bench.write(kBusControl, {control}).read(kBusData)[0];
}

TEST_CASE("The host reads a configuration word as it was when it asked") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.start(trisc0, Program().store(config_address(30), 7)).run().write(kConfigIndex, {30});
  bench.start(trisc1, Program().store(config_address(30), 8)).run();
  CHECK(bench.read(kConfigData) == Words{7});
  CHECK(bench.write(kConfigIndex, {0x800 + 30}).read(kConfigData) == Words{8});
}

TEST_CASE("A core that polls DEST through the debug registers sees it change") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  constexpr uint32_t kStoredOne = 0x7F;  // DEST keeps a BF16's exponent in its low bits.
  Bench bench(chip);
  bench.write(kArrayEnable, {1, dest_word(5, 7)});
  bench.start(ncrisc, Program().poll(kArrayData, kStoredOne).store(kData, 1));
  // The vector unit stores to the even columns of four rows.
  bench.start(trisc1,
              Program().delay(500).tensix({tt::SFPLOADI(0, 0, 0x3F80), tt::SFPSTORE(0, 2, 0, 4)}));
  CHECK(bench.run_until(kData, 1) > 400);
  CHECK(bench.write(kArrayCommand, {dest_word(8, 7)}).read(kArrayData) == Words{0});

  bench.start(trisc0, Program().tensix({tt::ZEROACC(3, 0, 0, 0, 0)})).run();
  CHECK(bench.write(kArrayCommand, {dest_word(5, 7)}).read(kArrayData) ==
        Words{chip == kWormhole ? 0 : kStoredOne});
}

TEST_CASE("The debug bus shows the address counters and the row counters") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  Bench bench(chip);
  bench.start(trisc2, Program().tensix({tt::SETADC(4, 1, 1, 9)}));
  bench.start(trisc1, Program().tensix({tt::SETRWC(0, 0, 3, 2, 1, 7), tt::INCRWC(0, 4, 4, 4)}));
  bench.run();
  CHECK(sample(bench, signals(6, 5, 2)) == 0x00090009);
  CHECK(sample(bench, signals(6, 4, 2)) == 0);
  CHECK(sample(bench, signals(3, 2, 0)) == 0x01050000);
  CHECK(sample(bench, signals(3, 2, 2)) == (chip == kWormhole ? 0x0206 : 0x0206 << 12));
  CHECK(sample(bench, signals(3, 3, 0)) == (chip == kWormhole ? 0x030007 : 7 << 12 | 3 << 22));
}

TEST_CASE("The debug bus shows who has the banks of SrcA and SrcB") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  Bench bench(chip);
  CHECK(sample(bench, signals(6, 9, 2)) == 1 << 20);
  bench.start(trisc0, Program().tensix({tt::SETDVALID(3), tt::SETDVALID(2)})).run();
  CHECK(sample(bench, signals(6, 9, 2)) == (1 << 20 | 1 << 21 | 1 << 27 | 1 << 30));
  CHECK(sample(bench, signals(6, 9, 3)) == (chip == kWormhole ? 0xC20 : 0x600));
}

TEST_CASE("The debug bus follows the PC of a parked core") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  CHECK(sample(bench, signals(7, 11, 1)) == 0);
  bench.start(brisc, Program().poll(kData, 1)).advance(1000);
  std::set<uint32_t> seen;
  for (int cycle = 0; cycle < 40; ++cycle) seen.insert(bench.advance(1).read(kBusData)[0]);
  constexpr uint32_t kLoop = 4 * (Bench::kPreamble + 4);
  CHECK(seen == std::set{kLoop, kLoop + 4});
}

TEST_CASE("Other uses of the debug registers are not modelled") {
  const auto [selector, value, data, message] =
      GENERATE(table<uint32_t, uint32_t, uint32_t, const char*>({
          {kBusControl, 0, kBusData, "while it is off"},
          {kBusControl, signals(8, 2, 0), kBusData, "daisy chain 8"},
          {kBusControl, signals(7, 11, 1), kBusData, "a core's load of a PC"},
          {kConfigIndex, 0x7FF, kConfigData, "configuration word 2047"},
          {kArrayEnable, 0, kArrayData, "DBG_ARRAY_RD_EN"},
          {kArrayCommand, 0, kArrayData, "no word of DEST"},
          {kArrayCommand, dest_word(1024, 0), kArrayData, "no word of DEST"},
          {kArrayCommand, dest_word(0, 8), kArrayData, "no word of DEST"},
      }));
  Program program;
  program.store(kArrayEnable, 1).store(selector, value).delay(20).await(data);
  CHECK_THAT(fault_of(kBlackhole, program), Contains("not modelled") && Contains(message));
}

}  // namespace
}  // namespace tensim::test
