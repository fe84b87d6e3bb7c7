// The cores' pipeline, store queue and data cache, and their faults.
#include <catch2/catch.hpp>

#include "sim/engine/chip_loader.hpp"
#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

using Catch::Contains;
using enum CoreId;

constexpr uint32_t kNoDataCache = 1U << 3;
constexpr uint32_t kNoPeriodicFlush = 1U << 24;

Cycle load_latency(Generation chip, uint32_t address) {
  return core_gaps(chip, Program().await(address))[0];
}

TEST_CASE("A load's latency depends on its region") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  CHECK(load_latency(chip, map::kLocalRam) == 2);
  CHECK(load_latency(chip, map::kSemaphores) == 3);
  CHECK(load_latency(chip, mailbox_address(0) + 4) == 3);
  CHECK(load_latency(chip, map::kGprs) == 4);
  CHECK(load_latency(chip, map::kConfig) == 4);
  CHECK(load_latency(chip, map::kTdmaRegisters) == (chip == kBlackhole ? 4 : 7));
  CHECK(load_latency(chip, map::kWallClockLow) == 7);
  CHECK(load_latency(chip, kData) == 8);
  if (chip == kBlackhole) CHECK(load_latency(chip, map::kLocalRamAliases) == 8);
}

TEST_CASE("Four slow loads can be in flight, and seven instructions can follow a waiting one") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  Program loads;
  loads.li(a0, map::kWallClockLow).lw(a1, a0).lw(a2, a0).lw(a3, a0).lw(a4, a0).lw(a5, a0);
  CHECK(core_gaps(chip, loads, 4) == Cycles{1, 1, 1, 3});

  Bench bench(chip);
  bench.start(trisc0, Program().load(a0, mailbox_address(0)).nops(20)).run();
  CHECK(bench.issued("trisc0") == Bench::kPreamble + 3 + 7);
}

TEST_CASE("A multiply takes two cycles, and blocks the next instruction only on Wormhole") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  CHECK(core_gaps(chip, Program().mul(a0, a1, a2).addi(a3, a0, 0)) == Cycles{2});
  CHECK(core_gaps(chip, Program().mul(a0, a1, a2).nops(1))[0] == (chip == kWormhole ? 2 : 1));
}

TEST_CASE("A divide takes 2 cycles if it is trivial, and otherwise 6 to 33") {
  const auto cycles = [](uint32_t dividend, uint32_t divisor) {
    return core_gaps(kBlackhole,
                     Program().li(a0, dividend).li(a1, divisor).divu(a2, a0, a1).nops(1))[0];
  };
  CHECK(cycles(~0U, 0) == 2);
  CHECK(cycles(~0U, 1) == 2);
  CHECK(cycles(0, 3) == 6);
  CHECK(cycles(~0U, 3) == 33);
}

TEST_CASE("Only a mispredicted branch leaves a bubble") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  CHECK(core_gaps(chip, Program().beq(zero, zero, 2).nops(2))[0] == (chip == kBlackhole ? 5 : 3));
  CHECK(core_gaps(chip, Program().bne(zero, zero, 2).nops(1)) == Cycles{1});
  CHECK(core_gaps(chip, Program().delay(10), 6) == Cycles(6, 1));
}

TEST_CASE("Stores to different lines reach L1 five cycles apart") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.start(trisc0, Program().li(a0, kData).sw(a0, a0).sw(a0, a0, 16).sw(a0, a0, 32));
  const Cycle first = bench.run_until(kData, kData);
  CHECK(bench.run_until(kData + 16, kData) == first + 5);
}

TEST_CASE("Blackhole merges neighbouring stores, and holds a lone one for 16 cycles") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  Bench line(chip);
  line.start(trisc0, Program().li(a0, kData).sw(a0, a0).sw(a0, a0, 4).sw(a0, a0, 8).sw(a0, a0, 12));
  const Cycle first = line.run_until(kData, kData);
  CHECK(line.run_until(kData + 12, kData) == first + (chip == kBlackhole ? 0 : 15));

  Bench lone(chip);
  lone.start(trisc0, Program().li(a0, kData).sw(a0, a0));
  CHECK(lone.run_until(kData, kData) == Bench::kPreamble + 3 + (chip == kBlackhole ? 16 : 0));
}

TEST_CASE("A fence drains the store queue on Blackhole, and does nothing on Wormhole") {
  const Program program = Program().li(a0, kData).sw(a0, a0).sw(a0, a0, 16).fence().nops(1);
  // The first store stays a cycle to see whether the second joins it.
  CHECK(core_gaps(kBlackhole, program, 2) == Cycles{1 + 5, 4});
  CHECK(core_gaps(kWormhole, program, 2) == Cycles{1, 1});
}

TEST_CASE("fence.i does nothing") {
  const Program program = Program().store(kData, 1).raw(0x0000100F).nops(1);
  CHECK(core_gaps(GENERATE(kBlackhole, kWormhole), program, 2) == Cycles{1, 1});
}

TEST_CASE("A misaligned access is rounded down") {
  const Program program = Program().store(kData + 3, 0x12345678).report_word(kData + 3, 2);
  CHECK(reports_of(GENERATE(kBlackhole, kWormhole), program) == Words{0x1234});
}

TEST_CASE("Loads overtake stores unless they overlap or a CSR forbids it") {
  const auto load_delay = [](Program program, int offset) {
    program.li(a0, kData).sw(a0, a0).sw(a0, a0, 16).lw(a1, a0, offset);
    return core_gaps(kBlackhole, program)[0];
  };
  CHECK(load_delay(Program(), 20) == 1);
  CHECK(load_delay(Program(), 16) == 1 + 5);
  CHECK(load_delay(Program().set_csr_bits(kCfg0, 1), 20) == 1 + 5);
  CHECK(load_delay(Program().set_csr_bits(0x7C2, 1), 20) == 5);
}

TEST_CASE("A store does not overtake a waiting load of the same GPR") {
  Program program;
  program.li(a0, map::kGprs).li(a1, 1).li(a2, 2).sw(a1, a0).lw(a3, a0).sw(a2, a0).report(a3);
  CHECK(reports_of(kBlackhole, program) == Words{1});
}

TEST_CASE("An atomic returns the old word after 12 cycles") {
  Program program;
  program.li(a0, kData).li(a1, 5).amoadd(a2, a0, a1).report(a2);
  Bench bench(kBlackhole);
  bench.write(kData, {7}).start(trisc0, program).trace();
  const Cycles gaps = bench.last_gaps("trisc0", 2);
  CHECK(gaps[0] + gaps[1] == 1 + 12);
  CHECK(bench.reports() == Words{7});
  CHECK(bench.read(kData) == Words{12});
}

// Reads a word, lets the host change it, runs `between`, and reads it again.
uint32_t second_read(Generation chip, Program before, const Program& between) {
  before.await(kData).delay(100);
  for (const uint32_t word : between.words()) before.raw(word);
  Bench bench(chip);
  bench.write(kData, {1}).start(trisc0, before.report_word(kData)).advance(60).write(kData, {2});
  return bench.run().reports()[0];
}

TEST_CASE("The data cache is stale until something removes the line") {
  const auto after = [](const Program& between) { return second_read(kBlackhole, {}, between); };
  const auto other_lines = [](uint32_t count) {
    Program program;
    for (uint32_t line = 1; line <= count; ++line) program.await(kData + 16 * line);
    return program;
  };
  CHECK(after({}) == 1);
  CHECK(after(other_lines(3)) == 1);
  CHECK(after(other_lines(4)) == 2);
  CHECK(after(Program().fence()) == 2);
  CHECK(after(Program().li(a0, kData + 64).amoadd(zero, a0, zero)) == 2);
  CHECK(after(Program().store(kData + 4, 0).delay(30)) == 2);
  CHECK(after(Program().store(kData + 16, 0).delay(30)) == 1);
  CHECK(second_read(kBlackhole, Program().set_csr_bits(kCfg0, kNoDataCache), {}) == 2);
  CHECK(second_read(kBlackhole, Program().set_csr_bits(0x7C1, 1), {}) == 2);
  CHECK(second_read(kWormhole, {}, {}) == 2);
}

TEST_CASE("A hit takes two cycles, once its line has arrived") {
  CHECK(core_gaps(kBlackhole, Program().await(kData).await(kData + 12)) == Cycles{2});
  Program eager;
  eager.li(a0, kData).lw(a1, a0).lw(a2, a0, 4).addi(a2, a2, 0);
  CHECK(core_gaps(kBlackhole, eager) == Cycles{7});
}

TEST_CASE("A core sees its own store, though a load beside it refilled the line") {
  CHECK(reports_of(kBlackhole, Program().store(kData, 9).await(kData + 4).report_word(kData)) ==
        Words{9});
}

TEST_CASE("Without a fence, a poll sees a change only through the periodic flush") {
  const bool flushes = GENERATE(true, false);
  Bench bench(kBlackhole);
  bench.start(trisc0, Program().set_csr_bits(kCfg0, flushes ? 0 : kNoPeriodicFlush).poll(kData, 1));
  bench.run().write(kData, {1}).run();
  CHECK_THAT(bench.wait_of("trisc0"),
             Contains(flushes ? "ebreak" : "stays 0x0 in its data cache, though L1 has changed"));
}

TEST_CASE("Wormhole has only RV32IM") {
  // csrr, amoadd.w, sh1add, clz and fadd.s
  const uint32_t word = GENERATE(0x7C002573, 0x0000252F, 0x20B52533, 0x60051513, 0x00000053);
  CHECK(fault_of(kBlackhole, Program().raw(word)).empty());
  CHECK_THAT(fault_of(kWormhole, Program().raw(word)), Contains("illegal instruction"));
}

TEST_CASE("A loop of 50 lines fits trisc0's instruction cache on Wormhole, but not trisc1's") {
  const auto [core, misses_per_turn] =
      GENERATE(table<CoreId, Cycle>({{trisc0, 0}, {CoreId::trisc1, 50}}));
  const auto fourth_turn = [core = core](const ChipDescription& chip) {
    const auto end_of = [&](uint32_t turns) {
      Program loop = Program().li(a0, turns).nops(198).addi(a0, a0, -1).bne(a0, zero, -199);
      return Bench(chip).start(core, loop.store(kData, 1)).run_until(kData, 1);
    };
    return end_of(4) - end_of(3);
  };
  const ChipDescription chip = *built_in_chip("wormhole");
  CHECK(fourth_turn(chip) ==
        fourth_turn(one_tile_of(kWormhole)) + misses_per_turn * chip.riscv.instruction_miss_cycles);
}

TEST_CASE("A fault names its tile, core and PC, and leaves the state readable") {
  const auto [ending, message, place] = GENERATE(table<Program, std::string, std::string>({
      {Program().raw(~0U), "undefined: illegal instruction", "pc 0x6030"},
      {Program().load(a0, 0x80000000), "0x80000000", "pc 0x6038"},
      {Program().store(0x80000000, 1).nops(5), "0x80000000", "pc 0x6040"},
      {Program().store(map::kGprs, 1, 2), "less than a word", "pc 0x6040"},
      {Program().jump(0x200000), "instruction fetch from 0x200000", "pc 0x6038"},
      {Program().tensix({tt::NOP(), 0xBF000000}), "no Tensix instruction", "pc 0x6034"},
      {Program().tensix({tt::RSTDMA()}), "not modelled: the instruction RSTDMA", "pc 0x6030"},
  }));
  Program program = Program().store(kData, 5).await(kData).nops(1);
  for (const uint32_t word : ending.words()) program.raw(word);
  Bench bench(kBlackhole);
  CHECK_THAT(bench.start(trisc0, program).fault(),
             Contains(message) && Contains("tile 1,2 trisc0 " + place));
  CHECK(bench.read(kData) == Words{5});
}

TEST_CASE("ebreak pauses one core and lets its stores land") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.start(trisc0, Program().store(kData, 1).ebreak().store(kData, 2)).run();
  CHECK(bench.wait_of("trisc0") == "is paused at ebreak at 0x601c");
  CHECK(bench.read(kData) == Words{1});
}

}  // namespace
}  // namespace tensim::test
