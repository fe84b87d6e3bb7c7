// Latencies, interlocks and SFPLOADMACRO.
#include <catch2/catch.hpp>

#include "tests/models/sfpu/vector_bench.hpp"

namespace tensim::test {
namespace {

using namespace isa::encode;

constexpr uint32_t kTwoIntoL0 = SFPMAD(kOne, kOne, kOne, 0, 0);
constexpr uint32_t kCopyL0 = SFPMOV(0, 0, 1, 0);

TEST_CASE("Wormhole gives the old value to a reader that follows a multiply-add") {
  VectorBench bench(Generation::wormhole);
  CHECK(bench.run({kTwoIntoL0, kCopyL0, SFPMOV(0, 0, 2, 0)}) == 0);
  CHECK(bench.get(1) == 0);
  CHECK(bench.get(2) == fp32(2));
}

TEST_CASE("Blackhole stalls the readers that it notices") {
  const auto [reader, stalls, result] = GENERATE(table<uint32_t, unsigned, uint32_t>({
      {kCopyL0, 1, fp32(2)},
      {SFPMOV(0, kOne, 1, 0), 0, fp32(1)},
      {SFPMUL(0, kOne, kZero, 1, 0), 1, fp32(2)},
      {SFPIADD(0, 0, 1, 4), 1, fp32(2)},
      {SFPOR(0, kZero, 1, 1), 0, 0},
      {SFPSHFT2(0, 0, 1, 3), 0, 0},
      {SFPSHFT2(0, kZero, 1, 5), 0, 0},
      {SFP_STOCH_RND(0, 0, 0, kOne, 1, 1), 1, fp32(1)},
  }));
  VectorBench bench;
  CHECK(bench.run({kTwoIntoL0, reader}) == stalls);
  CHECK(bench.get(1) == result);
}

TEST_CASE("A store waits for its operand inside Blackhole's unit, and frees its thread") {
  constexpr uint32_t kStoreL0 = SFPSTORE(0, 2, 0, 0);  // As bfloat16.
  VectorBench bench;
  SECTION("it stores the new value") {
    bench.run({kTwoIntoL0, kNop, SFPSTORE(0, 2, 0, 4)});
    bench.set(0, 0);
    CHECK(bench.run({kTwoIntoL0, kStoreL0}) == 0);
    CHECK(bench.datum(4, 0) != 0);
    CHECK(bench.datum(0, 0) == bench.datum(4, 0));
  }
  SECTION("the unit's next instruction gains nothing") {
    CHECK(bench.run({kTwoIntoL0, kStoreL0, kNop}) == 1);
  }
  SECTION("it drains as late as if it had stalled") {
    bench.offer(kTwoIntoL0);
    bench.idle();
    CHECK_FALSE(bench.offer(kStoreL0));
    bench.idle(2);
    CHECK(bench.unit().drained(0, bench.now()));
    bench.idle();
    CHECK_FALSE(bench.unit().drained(0, bench.now()));
  }
}

TEST_CASE("Blackhole's interlock has blind spots") {
  VectorBench bench;
  SECTION("SFPIADD's VD") {
    CHECK(bench.run({kTwoIntoL0, SFPIADD(0, kOne, 0, 4)}) == 0);
    CHECK(bench.get(0) == fp32(1));
  }
  SECTION("SFPCONFIG") {
    bench.run({kTwoIntoL0, SFPCONFIG(0, 12, 0)});
    CHECK(bench.get(12) == 0);
  }
  SECTION("SFPSWAP compares the old value and moves the new one") {
    bench.set(1, fp32(1));
    CHECK(bench.run({kTwoIntoL0, SFPSWAP(0, 0, 1, 1)}) == 0);
    CHECK(bench.get(1) == fp32(2));
  }
  SECTION("SFPLUTFP32 is indirect only if its mirror field says so") {
    CHECK(bench.run({SFPLUTFP32(5, 8), kCopyL0}) == 0);
    CHECK(bench.run({SFPLUTFP32(5, 8) | 8 << 16, kCopyL0}) == 1);
  }
}

TEST_CASE("Only SFPNOP follows an instruction that crosses lanes") {
  const Generation chip = GENERATE(Generation::blackhole, Generation::wormhole);
  VectorBench bench(chip);
  CHECK(bench.run({SFPSWAP(0, 2, 3, 0), kCopyL0}) == 1);
  CHECK(bench.run({SFPSWAP(0, 2, 3, 0), kNop, kCopyL0}) == 0);
  const Program too_close = {SFPSHFT2(0, 2, 3, 3), kCopyL0};
  if (chip == Generation::blackhole) {
    CHECK(bench.run(too_close) == 1);
  } else {
    CHECK_THROWS_AS(bench.run(too_close), Fault);
  }
}

TEST_CASE("Threads share one issue a cycle, and each drains on its own") {
  VectorBench bench;
  CHECK_FALSE(bench.offer(kTwoIntoL0, 0));
  CHECK(bench.offer(kNop, 1).reason == StallReason::unit_busy);
  CHECK_FALSE(bench.unit().drained(1, bench.now()));
  bench.idle(2);
  CHECK(bench.get(0) == 0);
  CHECK(bench.unit().drained(0, bench.now()));
  bench.idle();
  CHECK(bench.get(0) == fp32(2));
  CHECK_FALSE(bench.unit().drained(0, bench.now()));
}

TEST_CASE("A store waits for the matrix unit's half of DEST, and then holds it") {
  VectorBench bench;
  const DestRows lower = DestMapping{}.rows(64, 1, false);
  bench.dest().reserve(DestClient::matrix, lower, 5);
  CHECK_FALSE(bench.offer(SFPSTORE(0, 6, 0, 512)));
  bench.idle(3);
  CHECK(bench.offer(SFPSTORE(0, 6, 0, 0)).reason == StallReason::dest_half);
  bench.idle();
  CHECK_FALSE(bench.offer(SFPSTORE(0, 6, 0, 0)));
  CHECK_FALSE(bench.dest().is_free(lower, 11));
  CHECK(bench.dest().is_free(lower, 12));
}

// ---- SFPLOADMACRO ----

enum Source : unsigned { kStore = 3, kTemplate0, kTemplate1, kTemplate2 };
constexpr unsigned kStaging = 0x40;
constexpr unsigned kLoadedIsVb = 0x80;
constexpr unsigned kAsLoaded = 0xF0;
constexpr unsigned kCountInstructions = 0xF00;

constexpr uint32_t after(unsigned delay, unsigned source) { return delay << 3 | source; }

struct Sequence {
  uint32_t simple = 0;
  uint32_t multiply = 0;
  uint32_t round = 0;
  uint32_t store = 0;
};

struct MacroBench : VectorBench {
  using VectorBench::VectorBench;

  void define(unsigned macro, Sequence steps, uint32_t options = kAsLoaded) {
    set_setting(4 + macro,
                steps.simple | steps.multiply << 8 | steps.round << 16 | steps.store << 24);
    set_setting(8, options);
  }
};

constexpr uint32_t load_macro(unsigned macro, unsigned lreg, unsigned address,
                              DestFormat format = DestFormat::uint16) {
  return SFPLOADMACRO(macro << 2 | lreg % 4, format, 0, address | lreg / 4);
}

constexpr uint32_t kIncrementTemplate = SFPIADD(1, 0, 12, 5);

TEST_CASE("Macros keep all five sub-units busy") {
  MacroBench bench(GENERATE(Generation::blackhole, Generation::wormhole));
  // Each BF16 x becomes the integer (3 * x + 1) << 2. A register is loaded again in the very cycle
  // in which the shift reads it.
  bench.run({SFPMAD(5, 0, kOne, 12, 0), SFP_STOCH_RND(0, 0, 0, 0, 13, 6), SFPSHFT(2, 0, 14, 1)});
  bench.define(0,
               {.simple = after(3, kTemplate2) | kLoadedIsVb | kStaging,
                .multiply = after(0, kTemplate0) | kLoadedIsVb,
                .round = after(2, kTemplate1),
                .store = after(4, kStore) | kStaging},
               static_cast<uint32_t>(DestFormat::uint16));
  bench.set(5, fp32(3));
  Program program;
  for (unsigned i = 0; i < 10; ++i) {
    bench.set_datum(4 * i, 0, datum::to_dest_bf16(fp32(static_cast<float>(i))));
    program.push_back(load_macro(0, i % 4, 4 * i, DestFormat::bf16));
  }
  CHECK(bench.run(program) == 0);
  for (unsigned i = 0; i < 10; ++i) CHECK(bench.datum(4 * i, 0) == (3 * i + 1) << 2);
}

TEST_CASE("A macro's store has the address of its load, and comes after its delay") {
  const unsigned delay = GENERATE(1, 7);
  MacroBench bench;
  bench.configure_thread(cfg::ADDR_MOD_DST_SEC0_DestIncr.blackhole.word, 8);
  bench.run({kIncrementTemplate});
  bench.define(2, {.simple = after(0, kTemplate0), .store = after(delay, kStore)});
  bench.offer(load_macro(2, 5, 16));
  bench.idle(1 + delay);
  CHECK(bench.datum(16, 0) == 0);
  CHECK(bench.unit().drained(0, bench.now()));
  bench.idle();
  CHECK(bench.datum(16, 0) == 1);
  CHECK(bench.get(5) == 1);
}

TEST_CASE("One delay that counts instructions makes all of them do so") {
  MacroBench bench;
  bench.run({kIncrementTemplate});
  bench.define(0, {.simple = after(1, kTemplate0), .store = after(2, kStore)}, kAsLoaded | 0x800);
  bench.run({load_macro(0, 1, 0)});
  CHECK(bench.get(1) == 0);
  bench.run({kNop});
  CHECK(bench.get(1) == 1);
  CHECK(bench.datum(0, 0) == 0);
  CHECK(bench.unit().drained(0, bench.now()));
  bench.run({kNop});
  CHECK(bench.datum(0, 0) == 1);
  CHECK_FALSE(bench.unit().drained(0, bench.now()));
}

TEST_CASE("A sub-unit does one thing in a cycle") {
  MacroBench bench;
  bench.run({kIncrementTemplate});
  bench.define(0, {.simple = after(1, kTemplate0)}, kCountInstructions);
  SECTION("an issued instruction loses to a scheduled one") {
    bench.run({load_macro(0, 1, 0), SFPMOV(0, kOne, 2, 0), SFPMOV(0, kOne, 3, 0)});
    CHECK(bench.get(1) == 1);
    CHECK(bench.get(2) == fp32(1));
    CHECK(bench.get(3) == 0);
  }
  SECTION("a later macro displaces an earlier one") {
    bench.define(1, {.simple = after(0, kTemplate0)});
    bench.run({load_macro(0, 1, 0), load_macro(1, 2, 0)});
    CHECK(bench.get(1) == 0);
    CHECK(bench.get(2) == 1);
  }
  SECTION("but not on a sub-unit that it leaves out") {
    bench.run({load_macro(0, 1, 0), load_macro(1, 2, 0)});
    CHECK(bench.get(1) == 1);
  }
}

TEST_CASE("Nothing waits for a scheduled multiply-add") {
  MacroBench bench;
  bench.run({SFPADDI(0x4000, 12, 0)});
  bench.define(0, {.multiply = after(0, kTemplate0)});
  CHECK(bench.run({load_macro(0, 0, 0), kNop, kCopyL0, SFPMOV(0, 0, 2, 0)}) == 0);
  CHECK(bench.get(1) == 0);
  CHECK(bench.get(2) == fp32(2));
}

TEST_CASE("A store in the cycle of an SFPSETCC has the old flags") {
  const unsigned delay = GENERATE(0, 1);
  MacroBench bench;
  bench.set_datum(0, 0, 9);
  bench.run({SFPSETCC(0, 0, 12, 8)});
  bench.define(0, {.simple = after(0, kTemplate0), .store = after(delay, kStore) | kStaging});
  bench.run({load_macro(0, 0, 0)});
  CHECK(bench.datum(0, 0) == (delay == 0 ? 0 : 9));
}

TEST_CASE("A scheduled SFPSWAP clamps against the register of its template") {
  MacroBench bench;
  bench.set_setting(14, 50);
  bench.run({SFPSWAP(0, 0, 14, 1)});
  bench.define(0, {.simple = after(0, kTemplate2), .store = after(2, kStore)});
  bench.set_datum(0, 0, 20);
  bench.set_datum(0, 2, 70);
  bench.run({load_macro(0, 0, 0)});
  CHECK(bench.datum(0, 0) == 50);
  CHECK(bench.datum(0, 2) == 70);
}

TEST_CASE("Macros that the documentation forbids are faults") {
  MacroBench bench;
  bench.run({SFPSWAP(0, 0, 12, 1), SFPADDI(0, 13, 0), SFP_STOCH_RND(0, 0, 0, 0, 14, 1)});
  bench.set_setting(3, kCopyL0);
  bench.define(0, GENERATE(Sequence{.simple = 1}, Sequence{.store = kTemplate0},
                           Sequence{.simple = kTemplate0, .multiply = kTemplate1},
                           Sequence{.simple = kTemplate2 + 1, .round = kTemplate2}));
  CHECK_THROWS_AS(bench.run({load_macro(0, 0, 0)}), Fault);
}

TEST_CASE("A macro that differs between lanes is not modelled") {
  MacroBench bench;
  bench.enable_first(1);
  bench.define(0, {.store = kStore});
  CHECK_THROWS_WITH(bench.run({load_macro(0, 0, 0)}), Catch::Contains("differs between lanes"));
}

}  // namespace
}  // namespace tensim::test
