// The cores' pipeline, store queue and data cache, and their faults.
#include <catch2/catch.hpp>

#include "models/isa/config_fields.hpp"
#include "models/riscv/instruction_cache.hpp"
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
  CHECK(cycles(0xFFF, 3) == 14);
  CHECK(cycles(0x12345678, 3) == 33);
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

// With the instruction caches, which other tests leave out.
ChipDescription real_chip(Generation chip) {
  return *built_in_chip(chip == kWormhole ? "wormhole" : "blackhole");
}

// The cycles of the fourth and fifth turn of a loop, whose body is followed by two instructions.
Cycle two_warm_turns(const ChipDescription& chip, CoreId core, const Program& body,
                     const Program& before = {}) {
  const auto end_of = [&](uint32_t turns) {
    Program loop = before;
    loop.li(a0, turns);
    for (const uint32_t word : body.words()) loop.raw(word);
    loop.addi(a0, a0, -1).bne(a0, zero, -1 - static_cast<int>(body.words().size()));
    return Bench(chip).start(core, loop.store(kData, 1)).run_until(kData, 1);
  };
  return end_of(5) - end_of(3);
}

TEST_CASE("A loop that outgrows the instruction cache runs at the rate at which lines arrive") {
  const auto turns = [](const ChipDescription& chip, CoreId core, uint32_t lines) {
    return two_warm_turns(chip, core, Program().nops(4 * lines - 2));
  };
  CHECK(turns(real_chip(kWormhole), trisc0, 100) == 2 * 100 * 4);
  CHECK(turns(real_chip(kWormhole), trisc1, 100) == Approx(2 * 100 * 5.6).margin(1));
  CHECK(turns(real_chip(kWormhole), trisc0, 200) == Approx(2 * 200 * 4.6).margin(1));
  CHECK(turns(real_chip(kBlackhole), trisc1, 250) == 2 * 250 * 4);

  // With two ways, each line too many makes three miss.
  ChipDescription small = real_chip(kBlackhole);
  small.riscv.instruction_cache_lines = 128;
  CHECK(turns(small, trisc0, 148) == Approx(2 * (148 * 4 + 3 * 20)).margin(10));
}

TEST_CASE("A miss after a misprediction waits for L1") {
  const auto gap_after_jump = [](const ChipDescription& chip) {
    Bench bench(chip);
    return bench.start(trisc0, Program().beq(zero, zero, 41).nops(41))
        .trace()
        .last_gaps("trisc0", 1);
  };
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  CHECK(gap_after_jump(real_chip(chip))[0] == gap_after_jump(one_tile_of(chip))[0] + 8);
}

TEST_CASE("The configuration can empty a core's instruction cache, and stop its predictor") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t invalidate = config_address(cfg::RISCV_IC_INVALIDATE_InvalidateAll.on(chip).word);
  const auto invalidating = [&](CoreId whose) {
    const Program body = Program().store(invalidate, 1U << index_of(whose)).nops(100);
    return two_warm_turns(real_chip(chip), trisc0, body);
  };
  CHECK(invalidating(trisc1) == 2 * 107);
  CHECK(invalidating(trisc0) > 2 * 107 + 20);

  const cfg::Field field = cfg::DISABLE_RISC_BP_Disable_trisc.on(chip);
  const Program unpredicted = Program().store(config_address(field.word), 1U << field.shift);
  const Cycle bubble = chip == kBlackhole ? 4 : 2;
  CHECK(two_warm_turns(one_tile_of(chip), trisc0, {}, unpredicted) == 2 * (2 + bubble));
  CHECK(two_warm_turns(one_tile_of(chip), trisc1, {}, unpredicted) == 2 * 2);
}

TEST_CASE("Blackhole's predictor remembers 64 branches, and Wormhole's does not") {
  Program body;
  for (int i = 0; i < 64; ++i) body.nops(1).beq(zero, zero, 1);
  CHECK(two_warm_turns(one_tile_of(kBlackhole), trisc1, body) == 2 * 130);
  CHECK(two_warm_turns(one_tile_of(kWormhole), trisc1, body) == 2 * (130 + 65 * 2));
}

TEST_CASE("Branches share an entry of Wormhole's predictor by a fold of their addresses") {
  const auto bubbles = [](Generation chip, uint32_t first, uint32_t second) {
    constexpr uint32_t kBodyOffset = 4 * (Bench::kPreamble + 2);
    Program body = Program().nops((first - kBodyOffset) / 4).beq(zero, zero, 1);
    body.nops((second - first) / 4 - 1).beq(zero, zero, 1).nops(1);
    return two_warm_turns(one_tile_of(chip), trisc0, body) / 2 - (body.words().size() + 2);
  };
  CHECK(bubbles(kWormhole, 0x2C, 0x34) == 2 * 2);
  CHECK(bubbles(kWormhole, 0x24, 0x2C) == 0);
  CHECK(bubbles(kWormhole, 0x24, 0x64) == 0);
  CHECK(bubbles(kBlackhole, 0x2C, 0x34) == 0);
}

TEST_CASE("A hit does not keep a line in the instruction cache") {
  riscv::InstructionCache cache(2, 2);
  riscv::Journal journal;
  std::vector<bool> hits;
  for (const uint32_t line : {1, 2, 1, 3, 2, 1}) hits.push_back(cache.touch(line, journal));
  CHECK(hits == std::vector{false, false, true, false, true, false});
}

TEST_CASE("A poll parks though every turn misses and mispredicts") {
  // The first two branches share an entry of the predictor.
  Program program = Program().li(a0, kData).beq(zero, zero, 1).nops(39).beq(zero, zero, 1);
  program.nops(126).lw(a1, a0).beq(a1, zero, -168);
  Bench bench(real_chip(kWormhole));
  CHECK_THAT(bench.start(trisc1, program.store(kData + 4, 1)).run().wait_of("trisc1"),
             Contains("polls the L1 word"));
  bench.advance(GENERATE(range(20'000, 20'300, 37))).write(kData, {1}).run_until(kData + 4, 1);
}

TEST_CASE("Stores of two cores take turns if they share a port or a bank") {
  const auto last_gap = [](CoreId other, uint32_t other_address) {
    const auto storing = [](uint32_t address) {
      Program program = Program().li(a0, address);
      for (int count = 1; count <= 12; ++count) program.addi(a1, zero, count).sw(a1, a0);
      return program;
    };
    Bench bench(kWormhole);
    bench.start(trisc1, storing(kData)).start(other, storing(other_address));
    const Cycle earlier = bench.run_until(kData, 5);
    return bench.run_until(kData, 6) - earlier;
  };
  CHECK(last_gap(trisc0, kData + 16) == 5);
  CHECK(last_gap(trisc0, kData + 256) == 10);
  CHECK(last_gap(trisc2, kData + 16) == 10);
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
