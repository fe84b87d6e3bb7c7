// The instructions and modifiers that the conformance cases lack, with results worked out from the
// ISA documentation.
#include <catch2/catch.hpp>

#include "tests/models/sfpu/vector_bench.hpp"

namespace tensim::test {
namespace {

using namespace isa::encode;
using sfpu::kAllLanes;
using sfpu::kSign;

constexpr unsigned kLaneConfig = 15;
constexpr uint32_t kPush = SFPPUSHC(0, 0, 0, 0);
constexpr uint32_t kPop = SFPPOPC(0, 0, 0, 0);
constexpr uint32_t kEnableAll = SFPENCC(3, 0, 0, 10);

uint32_t load(unsigned lreg, DestFormat format, unsigned address) {
  return SFPLOAD(lreg, format, 0, address);
}
uint32_t store(unsigned lreg, DestFormat format, unsigned address) {
  return SFPSTORE(lreg, format, 0, address);
}

TEST_CASE("Wormhole ignores the modifiers that Blackhole added") {
  const auto check = [](uint32_t word, uint32_t c, uint32_t d, uint32_t blackhole,
                        uint32_t wormhole) {
    CHECK(VectorBench().result_of(word, c, d) == blackhole);
    CHECK(VectorBench(Generation::wormhole).result_of(word, c, d) == wormhole);
  };
  check(SFPMAD(1, 1, 2, 1, 1), fp32(1), fp32(3), fp32(-8), fp32(10));
  check(SFPADDI(0x3F80, 1, 2), 0, fp32(3), fp32(-2), fp32(4));
  check(SFPMULI(0x4000, 1, 2), 0, fp32(3), fp32(-6), fp32(6));
  check(SFPAND(kZero, 2, 1, 1), 6, 3, 0, 2);
  check(SFPSHFT(0xFFF, 2, 1, 3), 0, kSign, 0xC0000000, 0x40000000);
  check(SFPCAST(2, 1, 2), 0x80000001, 0, 0x7FFFFFFF, fp32(-1));
  check(SFP_STOCH_RND(2, 0, 0, 2, 1, 2), fp32(2.75F), 0, 2, 3);
}

TEST_CASE("LReg 7 names a multiply-add's registers lane by lane") {
  VectorBench bench;
  bench.set(0, fp32(3));
  bench.set(2, fp32(5));
  bench.run({SFPMOV(0, kTwiceLane, 7, 0), SFPMAD(0, kOne, kOne, 1, 4)});
  CHECK(bench.get(1, 0) == fp32(4));
  CHECK(bench.get(1, 1) == fp32(6));
  CHECK(bench.get(1, 13) == fp32(2));  // 26 names LReg 10.
  bench.run({SFPMAD(kOne, kOne, kOne, 1, 8)});
  CHECK(bench.get(0, 0) == fp32(2));
  CHECK(bench.get(0, 1) == fp32(3));
  CHECK(bench.get(2, 1) == fp32(2));
  CHECK(bench.get(kOne, 5) == fp32(1));
}

TEST_CASE("Lookup tables choose a line by the input's magnitude") {
  VectorBench bench;
  const auto at = [&](float x, uint32_t word) {
    bench.set(3, fp32(x));
    bench.run({word});
    return std::bit_cast<float>(bench.get(7));
  };
  const auto fill = [&](std::array<uint32_t, 3> slopes, std::array<uint32_t, 3> intercepts) {
    for (unsigned i = 0; i < 3; ++i) {
      bench.set(i, slopes[i]);
      bench.set(4 + i, intercepts[i]);
    }
  };
  SECTION("8-bit") {
    fill({0x10FF, 0x0890, 0xFF00}, {});
    CHECK(at(-0.5F, SFPLUT(7, 0, 0)) == 0.25F);
    CHECK(at(-1, SFPLUT(7, 4, 0)) == -1);
    CHECK(at(9, SFPLUT(7, 0, 0)) == 1);
  }
  SECTION("FP32") {
    fill({fp32(2), fp32(3), fp32(4)}, {fp32(10), fp32(20), fp32(30)});
    CHECK(at(0.5F, SFPLUTFP32(7, 0)) == 11);
    CHECK(at(-1, SFPLUTFP32(7, 0)) == 23);
    CHECK(at(-2, SFPLUTFP32(7, 4)) == -38);
  }
  SECTION("FP16") {
    fill({0, 0, 0x40003C00}, {0, 0, 0x7C004200});
    CHECK(at(3.5F, SFPLUTFP32(7, 2)) == 7);
    CHECK(at(3.5F, SFPLUTFP32(7, 3)) == 6.5F);
    bench.set(7, 7);  // With three entries, the result goes where LReg 7 says.
    CHECK(at(3.5F, SFPLUTFP32(0, 10)) == 8);
  }
}

TEST_CASE("SFPMUL24 passes VC through the floating-point adder") {
  VectorBench bench;
  CHECK(bench.result_of(SFPMUL24(1, 1, 2, 1, 0), fp32(4) + 1, 6) == 36 + 8);
  CHECK(bench.result_of(SFPMUL24(1, 1, 2, 1, 0), fp32(16), 6) == 36 / 4);
}

TEST_CASE("SFPARECIP approximates") {
  VectorBench bench;
  const auto exponential = [&](uint32_t x) { return bench.result_of(SFPARECIP(0, 2, 1, 2), x); };
  CHECK(exponential(0) == fp32(1));
  CHECK(exponential(0x30001234) == 0x3F811234);
  CHECK(exponential(fp32(-1)) == fp32(-2.703125F));
  CHECK(exponential(0x3FFF0001) == 0x40EA0001);
  CHECK(exponential(fp32(100)) == fp32(4));
  CHECK(bench.result_of(SFPARECIP(1, 2, 1, 1), fp32(-1), kSign) == fp32(0.99609375F));
  CHECK(bench.result_of(SFPARECIP(1, 2, 1, 1), fp32(-1), 0) == fp32(-1));
}

TEST_CASE("Rounding compares the discarded bits with a threshold") {
  VectorBench bench;
  const auto round = [&](unsigned mode, unsigned modifier, uint32_t value, uint32_t shift = 0) {
    return bench.result_of(SFP_STOCH_RND(mode, 2, 1, 2, 1, modifier), value, shift);
  };
  SECTION("to nearest") {
    CHECK(round(0, 0, 0x3F800FFF) == 0x3F800000);
    CHECK(round(0, 0, 0x3F801000) == 0x3F802000);
    CHECK(round(0, 4, kSign | 20, 3) == 3);
    CHECK(round(0, 5, kSign | 20, 3) == (kSign | 3));
    CHECK(round(0, 5, kSign | 3, 3) == 0);
    CHECK(round(0, 13, 1000) == 127);
    CHECK(round(0, 12, 1000) == 250);
  }
  SECTION("to zero, except when every discarded bit is one") {
    CHECK(round(2, 1, 0x3F80FFFE) == 0x3F800000);
    CHECK(round(2, 1, 0x3F80FFFF) == 0x3F810000);
    CHECK(round(2, 6, 0x3FFFFFFF) == 2);
  }
  SECTION("at random") {
    // From a state of zero, the first draws have ones only in their top bits.
    CHECK(round(1, 1, fp32(1)) == 0x3F810000);
    CHECK(round(1, 6, fp32(0.49F)) == 0);
    CHECK(bench.result_of(SFPCAST(2, 1, 1), 0x40000001) == fp32(0x1p30F) + 1);
  }
}

TEST_CASE("Stochastic rounding draws what SFPMOV would, and only in enabled lanes") {
  VectorBench bench;
  const uint32_t draw = SFPMOV(0, 9, 0, 8);
  bench.configure(cfg::PRNG_SEED_Seed_Val, 0x12345678);
  bench.run({draw});
  const Lanes random = bench.unit().lreg(0);
  bench.configure(cfg::PRNG_SEED_Seed_Val, 0x12345678);
  bench.set(2, fp32(7.5F));
  bench.enable_first(24);
  bench.run({SFP_STOCH_RND(1, 0, 0, 2, 1, 6), kEnableAll, draw});
  for (unsigned lane = 0; lane < 24; ++lane) {
    CHECK(bench.get(1, lane) == ((random[lane] & 0x7FFFFF) <= 0x400000 ? 8 : 7));
    CHECK((bench.get(0, lane) & ~kSign) == random[lane] >> 1);
  }
  CHECK(bench.get(0, 24) == random[24]);
}

TEST_CASE("The flag stack combines with the flags") {
  // Bit 2 * target + source of each, for modifiers 1 to 12.
  constexpr std::array<unsigned, 12> kTruthTables = {0xA, 0x5, 0x8, 0xE, 0x4, 0xD,
                                                     0x2, 0xB, 0x1, 0x7, 0x6, 0x9};
  VectorBench bench;
  const auto flags = [](bool value) { return SFPENCC(value ? 3 : 1, 0, 0, 10); };
  for (unsigned modifier = 1; modifier <= kTruthTables.size(); ++modifier) {
    for (unsigned row = 0; row < 4; ++row) {
      const LaneMask expected = sfpu::all_lanes_if(bit(kTruthTables[modifier - 1], row));
      bench.run({flags(bit(row, 0)), kPush, flags(bit(row, 1)), SFPPOPC(0, 0, 0, modifier)});
      CHECK(bench.enabled_lanes() == expected);
      bench.run(
          {kPop, flags(bit(row, 1)), kPush, flags(bit(row, 0)), SFPPUSHC(0, 0, 0, modifier), kPop});
      CHECK(bench.enabled_lanes() == expected);
    }
  }
}

TEST_CASE("Flags") {
  VectorBench bench;
  bench.enable_first(4);
  const auto after = [&](const Program& program) {
    bench.run(program);
    return bench.enabled_lanes();
  };
  SECTION("invert, set and clear") {
    CHECK(after({SFPPOPC(0, 0, 0, 13)}) == ~0xFU);
    CHECK(after({kPush, SFPPUSHC(0, 0, 0, 13), kEnableAll, kPop}) == 0xF);
    CHECK(after({SFPPOPC(0, 0, 0, 15)}) == 0);
    CHECK(after({kPush, SFPPUSHC(0, 0, 0, 14), kPop}) == kAllLanes);
  }
  SECTION("are cleared by SFPSETCC and SFPCOMPC while not in use") {
    const uint32_t word = GENERATE(SFPSETCC(1, 0, 0, 1), SFPCOMPC(0, 0, 0, 0));
    CHECK(after({SFPENCC(0, 0, 0, 1), word}) == kAllLanes);
    CHECK(after({kPush, kEnableAll, SFPPUSHC(0, 0, 0, 3), kPop}) == 0);
  }
  SECTION("can be inverted without a condition") { CHECK(after({SFPIADD(0, 0, 0, 12)}) == 0); }
  SECTION("ignore a result that goes to a constant") {
    CHECK(after({SFPIADD(0, kZero, kZero, 1)}) == 0xF);
  }
  SECTION("on the stack take in a comparison, in every lane") {
    CHECK(after({kPush, SFPLE(0, kTwiceLane, kZero, 6), kPop}) == kAllLanes);
    CHECK(after({kPush, SFPLE(0, kTwiceLane, kOne, 2), kPop}) == 0);
  }
  SECTION("have a stack of eight") {
    CHECK_THROWS_AS(
        bench.run(GENERATE(Program{kPop}, Program(9, kPush), Program{SFPPUSHC(0, 0, 0, 1)})),
        Fault);
  }
}

TEST_CASE("Looking at Wormhole's full flag stack overwrites its bottom") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  VectorBench bench(chip);
  bench.run({kPush});
  bench.enable_first(1);
  bench.run(Program(7, kPush));
  bench.run({SFPPOPC(0, 0, 0, 1)});
  bench.run(Program(8, kPop));
  CHECK(bench.enabled_lanes() == (chip == Generation::wormhole ? 1 : kAllLanes));
}

TEST_CASE("SFPSHFT2 moves registers and lanes") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  VectorBench bench(chip);
  bench.set(3, 33);
  bench.run({SFPMOV(0, kTwiceLane, 0, 0), SFPSHFT2(0, 0, 0, 1)});
  CHECK(bench.get(2) == 33);
  CHECK(bench.get(3, 1) == 18);
  CHECK(bench.get(3, 24) == 0);
  bench.run({SFPSHFT2(0, kTwiceLane, 0, 2), kNop, SFPSHFT2(0, 0, 0, 0)});
  CHECK(bench.get(0) == 33);
  CHECK(bench.get(2, 8) == 30);
  CHECK(bench.get(3, 8) == 0);
  bench.run({SFPSHFT2(0, kOne, 4, 4), kNop, SFPSHFT2(0xFFF, 0, 5, 6)});
  CHECK(bench.get(4, 9) == fp32(1));
  CHECK(bench.get(4, 8) == (chip == Generation::wormhole ? 30 : 0));
  CHECK(bench.get(5, 7) == 7);  // The immediate names LReg 15 and shifts by -1.
  CHECK_THROWS_AS(bench.run({SFPSHFT2(0, 0, 0, 7)}), Fault);
}

TEST_CASE("SFPSWAP sorts each row its own way") {
  const auto [modifier, rows_with_minimum] =
      GENERATE(table<unsigned, unsigned>({{4, 0b1001}, {5, 1}, {6, 2}, {7, 4}, {8, 8}, {15, 0}}));
  VectorBench bench;
  bench.result_of(SFPSWAP(0, 2, 1, modifier), 5, 9);
  for (unsigned row = 0; row < 4; ++row) {
    CHECK(bench.get(1, 8 * row) == (bit(rows_with_minimum, row) ? 5 : 9));
  }
}

TEST_CASE("SFPCONFIG") {
  VectorBench bench;
  const auto setting = [&](unsigned index, unsigned lane = 0) {
    bench.run({SFPMOV(0, index, 1, 8)});
    return bench.get(1, lane);
  };
  SECTION("repeats the first row, in the columns that are chosen and enabled") {
    bench.run({SFPMOV(0, kTwiceLane, 0, 0)});
    bench.enable_first(3);
    bench.run({SFPCONFIG(0b1010001, 12, 8)});
    CHECK(bench.get(12, 26) == 4);
    CHECK(bench.get(12, 1) == fp32(1.0F / 512));
    CHECK(bench.get(12, 3) == fp32(1.0F / 512));
  }
  SECTION("merges, and an immediate leaves the high bits") {
    bench.set_setting(kLaneConfig, 0xFFFF0005);
    bench.run({SFPCONFIG(0x101, kLaneConfig, 7), SFPCONFIG(0x8, kLaneConfig, 3)});
    CHECK(setting(kLaneConfig) == 0x3010C);
    bench.run({SFPCONFIG(0xFFFF, 8, 1), SFPCONFIG(0xF0F0, 8, 5)});
    CHECK(setting(8) == 0x0F0);
  }
  SECTION("masks rows") {
    bench.run({SFPCONFIG(0x5000, kLaneConfig, 1)});
    CHECK(bench.enabled_lanes() == 0xFF00FF00);
  }
  SECTION("blocks columns of the matrix unit's moves") {
    bench.enable_first(2);
    bench.run({SFPCONFIG(0x400, kLaneConfig, 1)});
    CHECK(bench.blocked_move_columns() == 0b1010);
  }
  SECTION("closes the back door to the templates") {
    const uint32_t word = store(13, DestFormat::high16_only, 0);
    bench.run({word});
    CHECK(setting(1) == word);
    CHECK(bench.datum(0, 0) == 0);
    bench.run({SFPCONFIG(2, kLaneConfig, 1), kNop, word});
    CHECK(bench.datum(0, 0) == 0xBF2C);
  }
}

TEST_CASE("Loads and stores convert") {
  struct Row {
    DestFormat format;
    uint16_t datum;
    uint32_t blackhole;
    uint32_t wormhole;
  };
  const bool wormhole = GENERATE(false, true);
  VectorBench bench(wormhole ? Generation::wormhole : Generation::blackhole);
  for (const Row& row :
       std::initializer_list<Row>{{DestFormat::fp16, 0xC00F, fp32(-1.5F), fp32(-1.5F)},
                                  {DestFormat::int8, 0xFFF0, kSign | 255, kSign | 127},
                                  {DestFormat::int8_complement, 0xFFF0, kSign | 1023, -1023U},
                                  {DestFormat::int16, 0x8123, kSign | 0x123, kSign | 0x123},
                                  {DestFormat::low16, 0x8123, 0x8123, 0x8123},
                                  {DestFormat::high16, 0x8123, 0x81230000, 0x81230000},
                                  {DestFormat::zero, 0x8123, 0, 0}}) {
    bench.set_datum(0, 0, row.datum);
    CHECK(bench.result_of(load(1, row.format, 0), 0, 1) ==
          (wormhole ? row.wormhole : row.blackhole));
  }
  const auto stored = [&](DestFormat format, uint32_t value) {
    bench.result_of(store(2, format, 0), value);
    return bench.datum(0, 0);
  };
  CHECK(stored(DestFormat::fp16, fp32(1e9F)) == 0x7FFF);
  CHECK(stored(DestFormat::fp16, fp32(-0x1.8p-15F)) == 0x8000);
  CHECK(stored(DestFormat::int8, kSign | 3) == 0x8070);
  CHECK(stored(DestFormat::int8_complement, -3U) == (wormhole ? 0x8070 : 0xFFB0));
  CHECK(stored(DestFormat::int16, kSign | 0x18123) == 0x8123);
  CHECK(stored(DestFormat::zero, 1) == 0);
  CHECK(stored(DestFormat::fp32, 0x00400000) == (wormhole ? 0x4000 : 0));
}

TEST_CASE("LaneConfig steers loads and stores") {
  VectorBench bench;
  bench.set_datum(5, 2, 0x7FFF);
  bench.set_datum(5, 3, 77);
  bench.set(1, 11);
  const auto with = [&](uint32_t config, uint32_t word) {
    bench.run({SFPCONFIG(config, kLaneConfig, 1), word});
  };
  with(0x20, load(1, DestFormat::uint16, 4));
  CHECK(bench.get(1, 9) == 11);
  with(0x10, store(1, DestFormat::uint16, 4));
  with(0x01, load(2, DestFormat::fp16, 4));
  CHECK(bench.get(2, 9) == sfpu::kInfinity);
  with(0x4C, load(2, DestFormat::uint16, 4));
  CHECK(bench.get(2, 9) == 77);
  CHECK(bench.get(6, 9) == 0x53);
  with(0x80, store(1, DestFormat::uint16, 4));
  CHECK(bench.datum(5, 2) == 0x7FFF);
  CHECK(bench.datum(5, 3) == 11);
}

TEST_CASE("Blackhole keeps a stack in DEST, whatever the flags") {
  VectorBench bench;
  bench.configure_thread(36, 4);
  bench.set(0, 100);
  bench.set(1, 200);
  bench.enable_first(0);
  const DestFormat format = DestFormat::int32_all_lanes;
  bench.run({store(0, format, 0), store(1, format, 0), load(2, format, 0), load(3, format, 0)});
  CHECK(bench.get(2) == 200);
  CHECK(bench.get(3) == 100);
}

TEST_CASE("A store validates only the rows that it writes") {
  VectorBench bench;
  bench.dest().set_valid_bits(0, 4, false);
  bench.enable_first(9);
  bench.run({store(0, DestFormat::uint16, 0)});
  CHECK(bench.dest().is_valid(1));
  CHECK_FALSE(bench.dest().is_valid(2));
}

}  // namespace
}  // namespace tensim::test
