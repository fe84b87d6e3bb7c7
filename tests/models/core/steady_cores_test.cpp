// A steady loop ends in the very turn in which a core or the host departs from it. The bench
// compares the tape with a tile that is stepped in every cycle.
#include <catch2/catch.hpp>

#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

constexpr uint32_t kTurns = 3072;
constexpr uint32_t kCountingGpr = 8;
constexpr uint32_t kSetUpWords = 6;
constexpr uint32_t kWordsBeforeBody = kSetUpWords + 4;
constexpr int kLocalCount = 64;
constexpr uint32_t kBodyAddress =
    map::kDefaultResetPc[index_of(CoreId::trisc0)] + 4 * (Bench::kPreamble + kWordsBeforeBody);

// In the body, a0 counts the turns, a1 is 0, 1 and 2 for a third of them each, and a4 and a5 point
// at L1 and local RAM. Whatever it leaves in a2 is added up and reported.
Program loop_of(const Program& body) {
  Program program;
  program.li(a4, kData).li(a5, map::kLocalRam).li(t4, kTurns).srli(a1, a0, 10);
  program.lw(t5, a5, kLocalCount).addi(t5, t5, 1).sw(t5, a5, kLocalCount);
  for (const uint32_t word : body.words()) program.raw(word);
  program.set_gpr(1, 5).tensix(Words(6, tt::ADDDMAREG(0, 2, 1, 1))).tensix_sync();
  program.add(a3, a3, a2).addi(a0, a0, 1);
  program.bne(a0, t4, static_cast<int>(kSetUpWords - program.words().size()));
  program.report(a3).report_gprs({kCountingGpr}).report_word(map::kWallClockLow);
  return program.report_word(map::kLocalRam + kLocalCount);
}

TEST_CASE("A core leaves a steady loop as soon as it does something else") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const auto [what, body] = GENERATE(table<const char*, Program>({
      {"the last turn", Program().mul(a2, a0, a0)},
      {"a branch", Program().beq(a1, zero, 3).addi(a2, a2, 1).nops(1)},
      {"one turn in 64", Program().slli(t5, a0, 26).bne(t5, zero, 3).addi(a2, a2, 1).nops(1)},
      {"the data cache's flush", Program().lw(a2, a4).addi(a2, a2, 1)},
      {"a jump",
       Program().li(a2, kBodyAddress + 20).slli(t5, a1, 2).add(a2, a2, t5).jump_to(a2).nops(3)},
      {"a stored value", Program().li(t6, gpr_address(kCountingGpr)).sw(a1, t6)},
      {"a value stored in L1", Program().sw(a1, a4, 64)},
      {"an address", Program().slli(t6, a1, 2).add(t6, t6, a4).lw(a2, t6)},
      {"a division's time", Program().slli(a2, a1, 20).li(t5, 3).divu(a2, a2, t5)},
      {"local RAM as a table", Program()
                                   .slli(t6, a1, 2)
                                   .add(t6, t6, a5)
                                   .lw(a2, t6)
                                   .add(a2, a2, a0)
                                   .addi(a2, a2, 1)
                                   .sw(a2, t6)},
      {"local RAM, and then L1", Program()
                                     .li(t6, kData - map::kLocalRam)
                                     .srli(t5, a1, 1)
                                     .mul(t6, t6, t5)
                                     .add(t6, t6, a5)
                                     .lw(a2, t6)},
      {"a load that waits",
       Program().store(gpr_address(3), 7).load(a2, gpr_address(3)).add(a3, a3, a2).addi(a2, a0, 0)},
  }));
  CAPTURE(chip, what);
  Bench bench(chip);
  bench.write(kData, {11, 22, 33}).start(CoreId::trisc0, loop_of(body)).run();
  CHECK(bench.reports()[0] + bench.reports()[1] + bench.read(kData + 64)[0] != 0);
  CHECK(bench.reports()[3] == kTurns);
  CHECK(bench.cycles_played() > bench.reports()[2] / 5);
}

TEST_CASE("A loop that reaches beyond the control state is stepped") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const Words increment = {tt::ATINCGET(0, 31, 0, 5, 4)};
  const auto [what, body] = GENERATE_COPY(table<const char*, Program>({
      {"the wall clock", Program().load(a2, map::kWallClockLow)},
      {"a word that it counts in L1", Program().lw(a2, a4).addi(a2, a2, 1).sw(a2, a4)},
      {"a word that it writes and reads", Program().lw(a2, a4).sw(t4, a4).fence()},
      {"a count in a GPR", Program().tensix({tt::ADDDMAREG(1, kCountingGpr, 1, kCountingGpr)})},
      {"the scalar unit's atomic",
       Program()
           .set_gpr(4, kData / 16)
           .set_gpr(5, 1)
           .tensix(increment)
           .tensix_sync()
           .set_gpr(5, 0)},
  }));
  CAPTURE(chip, what);
  CHECK(Bench(chip).start(CoreId::trisc0, loop_of(body)).run().cycles_played() == 0);
}

TEST_CASE("A loop is stepped if its writes wake a core that polls nearby") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  Bench bench(chip);
  bench.start(CoreId::brisc, Program().poll(kData + 64, 1, true));
  bench.start(CoreId::trisc0, loop_of(Program().sw(t4, a4).delay(100))).advance(80'000);
  CHECK(bench.cycles_played() == 0);
}

TEST_CASE("A steady loop sees what the host changes") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t flag = kData + 0x400;
  const auto [address, word] = GENERATE_COPY(table<uint32_t, uint32_t>({
      {kData, 1000},
      {kBodyAddress, Program().addi(a3, a3, 9).words()[0]},
      {map::kLocalRamAlias[index_of(CoreId::trisc0)], 77},
      {flag, 1},
  }));
  CAPTURE(chip, address);
  Bench bench(chip);
  bench.start(CoreId::trisc0,
              loop_of(Program().nops(1).fence().lw(a2, a4).lw(t5, a5).add(a2, a2, t5)));
  if (address == flag)
    bench.start(CoreId::brisc, Program().poll(flag, 1, true).store(gpr_address(kCountingGpr), 3));
  bench.write(kData, {1}).advance(50'000);
  CHECK(bench.cycles_played() > 20'000);
  bench.write(address, {word}).advance(20'000).run();
  CHECK(bench.reports()[0] + bench.reports()[1] != 0);
}

// The second core parks and wakes in every turn, until the first has no more for it.
TEST_CASE("A hang after a steady loop is found in the same cycle") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t pause = GENERATE(4, 9, 18);
  const unsigned nops_in_poll = GENERATE(0, 2);
  CAPTURE(chip, pause, nops_in_poll);
  Program taker;
  taker.li(a4, semaphore_address(0)).li(a5, 1).lw(a2, a4).nops(nops_in_poll);
  taker.beq(a2, zero, -1 - static_cast<int>(nops_in_poll))
      .sw(a5, a4)
      .tensix({kNop})
      .addi(a0, a0, 1);
  taker.beq(zero, zero, 4 - static_cast<int>(taker.words().size()));
  Bench bench(chip);
  bench.start(CoreId::trisc1, taker);
  bench.start(CoreId::trisc0, loop_of(Program().delay(pause).tensix({tt::SEMPOST(1)}))).run();
  CHECK(bench.cycles_played() > bench.reports()[2] / 2);
  CHECK(bench.issued("thread1") == kTurns);
  CHECK_THAT(bench.wait_of("trisc1"), Catch::Contains("poll"));
}

}  // namespace
}  // namespace tensim::test
