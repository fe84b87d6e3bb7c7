// A thread's way from the push to its unit: FIFOs, expanders, waits and Auto TTSync.
#include <catch2/catch.hpp>

#include "models/isa/config_fields.hpp"
#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

using Catch::Contains;
using enum CoreId;

constexpr uint32_t kPack = tt::PACR(0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
constexpr uint32_t clear_bank(uint32_t unpacker) { return tt::wormhole::UNPACR_NOP(unpacker, 1); }

// MOP(0, n - 1, 0) then repeats the instruction n times.
Program repeating(uint32_t instruction) {
  return Program().store(map::kMopConfig + 12, instruction);
}

// Lets the packer pack a row, and the mover clear 64 bytes.
Program with_units_configured(Generation chip) {
  Program program;
  const auto set = [&](cfg::Name field, uint32_t value) {
    program.store(config_address(field.on(chip).word), value);
  };
  set(cfg::THCON_SEC0_REG1_Disable_zero_compress, 0x551);
  set(cfg::THCON_SEC0_REG1_L1_Dest_addr, kData / 16);
  set(cfg::ALU_FORMAT_SPEC_REG2_Dstacc, 0x555 << 17);
  set(cfg::THCON_SEC0_REG6_Destination_address, kData / 16);
  set(cfg::THCON_SEC0_REG6_Buffer_size, 4);
  return program.tensix({tt::SETADCXX(4, 15, 0)}).tensix_sync().await(map::kConfig);
}

TEST_CASE("A full FIFO stalls the core, behind its four queued stores") {
  const auto pushes = [](Generation chip, CoreId core, Program program) {
    const Cycle before = Bench::kPreamble + program.words().size();
    Bench bench(chip);
    bench.start(core, program.tensix({kHold}).tensix(Words(80, kNop))).run();
    const std::string name(name_of(core));
    CHECK_THAT(bench.wait_of(name), Contains("room in the instruction FIFO"));
    return bench.issued(name) - before - 4;
  };
  CHECK(pushes(kBlackhole, trisc1, Program().set_csr_bits(kCfg0, kNoFusion)) == 1 + 29);
  CHECK(pushes(kBlackhole, trisc1, {}) == 32 / 4);
  CHECK(pushes(kBlackhole, brisc, {}) == 1 + 8 + 2);
  CHECK(pushes(kWormhole, trisc1, {}) == 1 + 16 + 8 + 2);
  CHECK(pushes(kWormhole, trisc0, {}) == 1 + 32 + 8 + 2);
}

TEST_CASE("A TRISC fuses up to four inline words, which still issue one a cycle") {
  Bench bench(kBlackhole);
  bench.start(trisc0, Program().tensix(Words(6, kNop)).nops(1).tensix({kNop})).trace();
  CHECK(bench.issued("trisc0") == Bench::kPreamble + 4);
  CHECK(bench.issued("thread0") == 7);
  CHECK(bench.last_gaps("thread0", 6) == Cycles(6, 1));
}

TEST_CASE("MOPs expand without gaps, and leave one before another instruction") {
  const Program program = repeating(kNop).tensix({tt::MOP(0, 2, 0), tt::MOP(0, 1, 0), kNop});
  CHECK(thread_gaps(GENERATE(kBlackhole, kWormhole), program, 6) == Cycles{1, 1, 1, 1, 2});
}

TEST_CASE("REPLAY plays one instruction a cycle, and records with or without executing") {
  const uint32_t executes = GENERATE(0, 1);
  Bench bench(kBlackhole);
  bench.start(trisc0, Program().tensix({tt::REPLAY(4, 3, executes, 1), kNop, kNop, kNop,
                                        tt::REPLAY(4, 3, 0, 0), tt::REPLAY(5, 2, 0, 0)}));
  CHECK(bench.trace().last_gaps("thread0", 4) == Cycles(4, 1));
  CHECK(bench.issued("thread0") == 5 + 3 * executes);
}

TEST_CASE("mop_sync waits for the expander, and tensix_sync for the units too") {
  const auto wait_of = [](uint32_t repeats, uint32_t address) {
    Program program = repeating(kNop).tensix({kHold, tt::MOP(0, repeats - 1, 0)});
    return Bench(kBlackhole)
        .start(trisc0, program.store(address, 0).await(address))
        .run()
        .wait_of("trisc0");
  };
  CHECK_THAT(wait_of(10, map::kMopSync), Contains("ebreak"));
  CHECK_THAT(wait_of(11, map::kMopSync), Contains("mop_sync"));
  CHECK_THAT(wait_of(1, map::kTensixSync), Contains("waits in tensix_sync"));

  ChipDescription slow = one_tile_of(kBlackhole);
  slow.scalar_unit.memory_latency = 60;
  Program loading = Program().set_gpr(1, kData / 16).tensix({tt::LOADIND(1, 0, 0, 2, 1)});
  CHECK(Bench(slow).write(kData, {9}).start(trisc0, loading.report_gprs({2})).run().reports() ==
        Words{9});
}

TEST_CASE("Each block bit stops its own units") {
  const auto [instruction, blocked_by] = GENERATE(table<uint32_t, uint32_t>({
      {tt::SETADCXX(1, 0, 0), 0x001},
      {tt::SEMPOST(2), 0x002},
      {kPack, 0x005},
      {clear_bank(0), 0x009},
      {tt::XMOV(0, 0), 0x011},
      {tt::DMANOP(), 0x021},
      {tt::INCRWC(0, 0, 0, 0), 0x040},
      {tt::SETC16(1, 0), 0x080},
      {tt::SFPNOP(), 0x100},
      {tt::STALLWAIT(1, 1), kBlockAll},
      {kNop, 0},
  }));
  const auto blocks = [instruction = instruction](uint32_t mask) {
    Program program = with_units_configured(kBlackhole);
    program.tensix({tt::SEMWAIT(mask, 1, 1), instruction});
    return !Bench(kBlackhole).start(trisc0, program).run().wait_of("thread0").empty();
  };
  uint32_t found = 0;
  for (uint32_t mask = 1; mask < kBlockAll; mask <<= 1) found |= blocks(mask) ? mask : 0;
  CHECK(found == blocked_by);
  CHECK(blocks(kBlockAll));
  CHECK(blocks(0) == bit(blocked_by, 6));
}

// From Blackhole's numbering of STALLWAIT's conditions.
uint32_t stallwait(Generation chip, unsigned condition) {
  return tt::STALLWAIT(kBlockAll,
                       1U << (chip == kWormhole && condition > 3 ? condition + 3 : condition));
}

TEST_CASE("A met condition costs one cycle, and an unmet one lasts while its unit works") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const auto gap = [&](Program program, unsigned condition) {
    ChipDescription description = one_tile_of(chip);
    description.vector_unit.multiply_latency = 6;
    Bench bench(description);
    bench.start(trisc0, program.tensix({stallwait(chip, condition), kNop}));
    return bench.trace().last_gaps("thread0", 1)[0];
  };
  const auto [condition, work] = GENERATE(table<unsigned, Words>({
      {0, {tt::LOADIND(1, 0, 0, 2, 1)}},
      {3, {kPack}},
      {4, {tt::SETDVALID(3), tt::ELWADD(0, 0, 0, 0, 0)}},
      {9, {tt::XMOV(0, 0)}},
      {11, {tt::SFPMAD(0, 0, 0, 1, 0)}},
  }));
  CAPTURE(condition);
  CHECK(gap(with_units_configured(chip).tensix(work), condition) > 2);
  CHECK(gap(with_units_configured(chip).tensix(work), 1) == 2);
}

TEST_CASE("STALLWAIT sees the core's stores and the configuration unit") {
  const Generation generation = GENERATE(kBlackhole, kWormhole);
  ChipDescription chip = one_tile_of(generation);
  chip.riscv.config_store_latency = 30;
  Bench bench(chip);
  bench.start(trisc0, Program().store(map::kGprs, 1).tensix({stallwait(generation, 10), kNop}))
      .trace();
  const Cycle store_left = bench.issue_cycles("trisc0")[Bench::kPreamble + 4] + 1;
  CHECK(bench.issue_cycles("thread0").back() == store_left + 30 + 1);

  const Program writing =
      Program().tensix({tt::STREAMWRCFG(0, 0, kScratchWord), stallwait(kBlackhole, 12), kNop});
  CHECK(thread_gaps(kBlackhole, writing, 2) == Cycles{1, 5});
}

TEST_CASE("STALLWAIT sees the unpackers and who owns the Src banks") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t a = tt::SETDVALID(1);
  const uint32_t b = tt::SETDVALID(2);
  const auto [condition, unmet, met, text] =
      GENERATE_COPY(table<unsigned, Words, Words, std::string>({
          {1, {a, a, clear_bank(0)}, {b, b, clear_bank(1)}, "unpacker 0 to finish"},
          {2, {b, b, clear_bank(1)}, {a, a, clear_bank(0)}, "unpacker 1 to finish"},
          {5, {a, a}, {a, b, b}, "give back a SrcA bank"},
          {6, {b, b}, {a, a, b}, "give back a SrcB bank"},
          {7, {b}, {a}, "hand over a SrcA bank"},
          {8, {a}, {b}, "hand over a SrcB bank"},
      }));
  const auto wait_after = [&, condition = condition](const Words& work) {
    const Program program = Program().tensix(work).tensix({stallwait(chip, condition), kNop});
    return Bench(chip).start(trisc0, program).run().wait_of("thread0");
  };
  CHECK_THAT(wait_after(unmet), Contains(text + ", behind the STALLWAIT"));
  CHECK(wait_after(met).empty());
}

TEST_CASE("SEMWAIT lets go one cycle after its semaphore changes") {
  const auto [wait, release, text] = GENERATE(table<uint32_t, uint32_t, std::string>({
      {tt::SEMWAIT(kBlockAll, 6, 1), tt::SEMPOST(4), "semaphore 2 (value 0) to be posted"},
      {tt::SEMWAIT(kBlockAll, 2, 2), tt::SEMGET(2),
       "semaphore 1 (value 2) to fall below its maximum of 2"},
  }));
  Bench bench(kBlackhole);
  bench.start(trisc1, Program().tensix({tt::SEMINIT(2, 2, 2), wait, kNop})).trace(20);
  CHECK(bench.wait_of("thread1") ==
        "waits for " + text + ", behind the SEMWAIT at pc 0xa00c at 0xa010");
  bench.start(trisc0, Program().tensix({release})).trace(20);
  CHECK(bench.issue_cycles("thread1").back() == bench.issue_cycles("thread0").back() + 1);
}

TEST_CASE("Semaphores saturate at 0 and 15, whatever their maximum") {
  Program program;
  program.tensix({tt::SEMINIT(1, 14, 1), tt::SEMPOST(1), tt::SEMPOST(1), tt::SEMGET(2)})
      .tensix_sync();
  program.report_word(semaphore_address(0)).report_word(semaphore_address(1));
  program.store(semaphore_address(0), 0).store(semaphore_address(1), 1);
  program.report_word(semaphore_address(0)).report_word(semaphore_address(1));
  CHECK(reports_of(GENERATE(kBlackhole, kWormhole), program) == Words{15, 0, 15, 0});
}

TEST_CASE("Blackhole has four mutexes and Wormhole seven") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t index = GENERATE(range(0, 9));
  Bench bench(chip);
  bench.start(trisc0,
              Program().tensix({tt::ATGETM(index)}).poll(kData, 1).tensix({tt::ATRELM(index)}));
  bench.start(trisc1, Program().delay(10).tensix({tt::ATGETM(index)})).run();
  const bool exists = index != 1 && index <= (chip == kBlackhole ? 4 : 7);
  CHECK_THAT(bench.wait_of("thread1"), Contains(exists ? "held by thread0" : "does not exist"));
  CHECK(bench.write(kData, {1}).run().issued("thread1") == (exists ? 1 : 0));
}

TEST_CASE("A released mutex goes to the next thread round, not back to its holder") {
  Bench bench(kBlackhole);
  bench.start(trisc0,
              Program().tensix({tt::ATGETM(0)}).delay(30).tensix({tt::ATRELM(0), tt::ATGETM(0)}));
  bench.start(trisc2, Program().delay(10).tensix({tt::ATGETM(0)})).run();
  CHECK_THAT(bench.wait_of("thread0"), Contains("held by thread2"));
}

TEST_CASE("STREAMWAIT waits for a stream's phase or message count") {
  const auto [condition, index, text] = GENERATE(
      table<uint32_t, uint32_t, std::string>({{0, 29, "phase"}, {1, 259, "message count"}}));
  const uint32_t address = map::kStreamRegisters + 0x9000 + 4 * index;
  Bench bench(kBlackhole);
  bench.start(trisc0, Program().tensix({tt::SETC16(59 + 2, 9), tt::SETC16(57 + condition, 1),
                                        tt::STREAMWAIT(kBlockAll, 5, condition, 2), kNop}));
  CHECK_THAT(bench.run().write(address, {1028}).run().wait_of("thread0"),
             Contains("the " + text + " of stream 9 to reach 1029, behind the STREAMWAIT"));
  CHECK(bench.write(address, {1029}).run().issued("thread0") == 4);
}

constexpr uint32_t kTrackConfig = 0x11;
constexpr uint32_t kSubdivided = 0x13;
constexpr uint32_t kTrackGprs = 0x14;
constexpr uint32_t kTrackTdma = 0x18;
constexpr uint32_t kMasterSwitchOff = 0x0F;

Program tracking(uint32_t enables) {
  return repeating(kNop).tensix({tt::SETC16(56, enables)}).tensix_sync();
}

TEST_CASE("Auto TTSync holds an access back only behind an instruction that conflicts") {
  constexpr uint32_t kWrite = tt::WRCFG(0, 0, kScratchWord);
  constexpr uint32_t kBank0 = config_address(kScratchWord);
  constexpr uint32_t kBank1 = config_address(224 + kScratchWord);
  const auto [enables, queued, address, holds_load,
              holds_store] = GENERATE_COPY(table<uint32_t, Words, uint32_t, bool, bool>({
      {kTrackGprs, {kWrite}, map::kGprs, false, true},
      {kTrackGprs, {kWrite}, kBank0, false, false},
      {kTrackConfig, {kWrite}, kBank0, true, true},
      {kTrackConfig, {kWrite}, kBank1, false, false},
      {kTrackConfig, {kWrite}, config_address(224 + 209), true, true},
      {kTrackConfig, {tt::SETC16(0, 1), kWrite}, kBank1, true, true},
      {kTrackConfig, {kNop}, kBank0, false, false},
      {kTrackConfig, {tt::SFPNOP()}, kBank0, false, true},
      {kMasterSwitchOff, {kWrite}, kBank0, false, false},
      {kTrackTdma, {kPack}, map::kTdmaRegisters, true, true},
      {kTrackGprs, {tt::MOP(0, 0, 0)}, map::kGprs, true, true},
      {kTrackGprs, {tt::RESOURCEDECL(1, 1 << 5, 13), tt::MOP(0, 0, 0)}, map::kGprs, false, true},
      {kTrackGprs, {tt::RESOURCEDECL(1, 0, 8), kWrite}, map::kGprs, false, false},
      {kTrackConfig, {clear_bank(1)}, config_address(76), false, true},
      {kSubdivided, {clear_bank(1)}, config_address(76), false, false},
      {kSubdivided, {clear_bank(1)}, config_address(124), false, true},
  }));
  CAPTURE(enables, queued, address);
  Program program = tracking(enables).tensix({kHold}).tensix(queued).fence();
  const auto is_held = [](const Program& whole) {
    return Contains("Auto TTSync")
        .match(Bench(kBlackhole).start(trisc0, whole).run().wait_of("trisc0"));
  };
  CHECK(is_held(Program(program).await(address)) == holds_load);
  CHECK(is_held(program.store(address, 0)) == holds_store);
}

TEST_CASE("Auto TTSync gives accesses and instructions their program order") {
  const bool on = GENERATE(false, true);
  const auto run = [](const Program& program) {
    ChipDescription chip = one_tile_of(kBlackhole);
    chip.riscv.config_store_latency = 10;
    Bench bench(chip);
    bench.start(trisc1, Program().delay(150).store(semaphore_address(0), 0));
    return bench.start(trisc0, program).run().reports()[0];
  };
  const Program start = tracking(on ? kTrackGprs : 0);
  const uint32_t add = tt::ADDDMAREG(1, 2, 1, 1);  // GPR 2 = GPR 1 + 1
  CHECK(run(Program(start).store(gpr_address(1), 5).tensix({add}).report_gprs({2})) ==
        (on ? 6 : 1));
  CHECK(run(Program(start).tensix({kHold, add}).store(gpr_address(1), 5).report_gprs({2})) ==
        (on ? 1 : 6));
  CHECK(run(Program(start).tensix({kHold, add}).fence().report_word(gpr_address(2))) ==
        (on ? 1 : 0));
}

TEST_CASE("An instruction that a store held up lingers for its declared time") {
  const auto issue_cycle = [](uint32_t linger) {
    ChipDescription chip = one_tile_of(kBlackhole);
    chip.riscv.config_store_latency = 10;
    Program program = tracking(kTrackGprs).tensix({tt::RESOURCEDECL(linger, 1 << 5, 15)});
    program.store(map::kGprs, 5).tensix({tt::SFPNOP()});
    return Bench(chip).start(trisc0, program).trace().issue_cycles("thread0").back();
  };
  CHECK(issue_cycle(0b0100) == issue_cycle(0) + 3);
}

}  // namespace
}  // namespace tensim::test
