// What the cores reach above L1.
#include <catch2/catch.hpp>

#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

using Catch::Contains;
using enum CoreId;

TEST_CASE("A writer's mailboxes share four places, and keep their order") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  Program sender;
  for (uint32_t word = 1; word <= 4; ++word) sender.store(mailbox_address(1), word);
  bench.start(brisc, sender.store(mailbox_address(2), 5));
  bench.start(trisc1, Program().report_word(mailbox_address(0))).run();
  CHECK(bench.wait_of("brisc") == "waits for room in the mailbox shared with trisc1 at 0x68");
  CHECK(bench.wait_of("trisc1") == "waits for a word in the mailbox shared with brisc at 0xa010");

  bench.start(trisc0, Program().report_word(mailbox_address(0)).report_word(mailbox_address(0)));
  CHECK(bench.run().reports(trisc0) == Words{1, 2});
  CHECK(bench.reports(trisc1) == Words{5});
}

TEST_CASE("A PC buffer holds 16 words") {
  const uint32_t count = GENERATE(16, 17);
  Program sender;
  for (uint32_t word = 0; word < count; ++word) sender.store(map::kPcBuffer, word);
  Bench bench(kBlackhole);
  CHECK_THAT(bench.start(brisc, sender).run().wait_of("brisc"),
             Contains(count == 16 ? "ebreak" : "room in a PC buffer"));
}

TEST_CASE("Core B's read of a PC buffer waits until the TRISC and its thread are idle") {
  Bench bench(kWormhole);
  bench.start(brisc, Program().store(map::kPcBuffer, 7).await(map::kPcBuffer));
  bench.start(trisc0, Program()
                          .report_word(map::kPcBuffer)
                          .poll(kData, 1)
                          .tensix({kHold, tt::NOP()})
                          .await(map::kPcBuffer));
  CHECK_THAT(bench.run().wait_of("brisc"), Contains("a TRISC to wait at its empty PC buffer"));
  CHECK(bench.reports() == Words{7});
  CHECK_THAT(bench.write(kData, {1}).run().wait_of("brisc"), Contains("thread to finish"));
  bench.start(trisc1, Program().store(semaphore_address(0), 0));
  CHECK_THAT(bench.run().wait_of("brisc"), Contains("ebreak"));
}

TEST_CASE("Soft reset restarts a core with cleared registers, and drops what it had sent") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  Program first;
  first.li(a0, 5).store(mailbox_address(0), 1).tensix({kHold}).tensix(Words(14, tt::DMANOP()));
  bench.start(trisc0, first.poll(kData, 1)).run().stop(trisc0);
  CHECK(bench.wait_of("trisc0").empty());
  bench.start(brisc, Program().report_word(mailbox_address(1) + 4));
  bench.start(trisc0, Program().report(a0).store(semaphore_address(0), 0)).run();
  CHECK(bench.reports(trisc0) == Words{0});
  CHECK(bench.reports(brisc) == Words{0});
  CHECK(bench.issued("thread0") == 1 + 8 + 2);  // What was past the MOP expander.
}

TEST_CASE("A tile comes to rest as soon as its last core is reset, whatever that waited for") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const Program program = GENERATE(as<Program>{}, Program().li(a0, ~0U).li(a1, 3).divu(a0, a0, a1),
                                   Program().store(kData, 1).store(kData + 64, 2).store(kData, 3));
  for (Cycle cycle = 1; cycle < 24; ++cycle) {
    Bench bench(chip);
    CHECK(bench.start(brisc, program).advance(cycle).stop(brisc).run().now() <= cycle + 1);
  }
}

TEST_CASE("Only Blackhole clears local RAM at reset, and stalls the core meanwhile") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  Bench bench(chip);
  if (chip == kBlackhole) bench.write(map::kKeepAcrossReset, {0});
  bench.write(map::kLocalRamAlias[0], {7});
  bench.start(brisc, Program().report_word(map::kLocalRam).report_word(map::kWallClockLow)).run();
  CHECK(bench.reports(brisc)[0] == (chip == kBlackhole ? 0 : 7));
  CHECK(bench.reports(brisc)[1] / 2048 == (chip == kBlackhole ? 1 : 0));
}

TEST_CASE("Local RAM of any size starts where its alias does, and repeats within it") {
  ChipDescription chip = one_tile_of(kBlackhole);
  chip.brisc_ram_bytes = GENERATE(2048, 4096, 6144);
  const uint32_t alias = map::kLocalRamAlias[0];
  const uint32_t next_alias = alias + map::kLocalRamAliasStride;
  Bench bench(chip);
  bench.write(next_alias - 4, {3, 4}).write(alias + chip.brisc_ram_bytes - 4, {1, 2});
  CHECK(bench.read(alias + chip.brisc_ram_bytes - 4, 2) == Words{1, 2});
  CHECK(bench.read(next_alias) == Words{4});
  Program program;
  program.report_word(map::kLocalRam).report_word(map::kLocalRam + chip.brisc_ram_bytes - 4);
  CHECK(bench.start(brisc, program.report_word(alias)).run().reports(brisc) == Words{2, 1, 2});
}

TEST_CASE("The wall clock counts cycles") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.advance(1000).start(trisc0, Program().report_word(map::kWallClockLow)).run();
  CHECK(bench.reports() == Words{1000 + Bench::kPreamble + 2});
}

TEST_CASE("Each chip lays its configuration out in its own way") {
  Program blackhole;
  blackhole.store(config_address(2 * 224 + 6), 9).tensix({tt::SETC16(1, 5)}).tensix_sync();
  for (const uint32_t word : {6, 224 + 6, 3 * 224 + 1}) blackhole.report_word(config_address(word));
  CHECK(reports_of(kBlackhole, blackhole) == Words{9, 9, 5});

  Program wormhole;
  wormhole.store(config_address(188 + 6), 9).tensix({tt::SETC16(1, 5)}).tensix_sync();
  for (const uint32_t word : {6, 188 + 6, 2 * 188 + 4}) wormhole.report_word(config_address(word));
  CHECK(reports_of(kWormhole, wormhole) == Words{0, 9, 5});
}

TEST_CASE("Wormhole's cores see neither local RAM aliases nor DEST") {
  const uint32_t address = GENERATE(map::kLocalRamAliases, map::kDestWindow);
  CHECK(fault_of(kBlackhole, Program().await(address)).empty());
  CHECK_THAT(fault_of(kWormhole, Program().await(address)), Contains("undefined"));
}

enum DestType : uint32_t { kFp32, kInt32, kFp16, kBf16, kInt16, kInt8 };
constexpr uint32_t kUnsigned = 8;

Program& view_dest_as(Program& program, uint32_t type, unsigned thread = 0) {
  const uint32_t setting = type % kUnsigned << 2 | type / kUnsigned << 1;
  return program.store(config_address(3), setting << (14 + 5 * thread)).await(config_address(3));
}

TEST_CASE("A TRISC's access to DEST converts between its own layouts and DEST's") {
  const auto [type, bytes, value, stored, loaded] =
      GENERATE(table<uint32_t, unsigned, uint32_t, uint32_t, uint32_t>({
          {kFp32, 4, 0xC0491234, 0xC980, 0xC0491234},
          {kInt32, 4, 0xFFFF0000, 0x8100, 0xFFFF0000},
          {kInt32, 4, 0x80000000, 0xFFFF, 0x80000001},
          {kFp16, 2, 0xBC01, 0x802F, 0xBC01},
          {kBf16, 2, 0x3F81, 0x017F, 0x3F81},
          {kInt16, 2, 0xFFFE, 0x8002, 0xFFFE},
          {kInt16, 2, 0x8000, 0xFFFF, 0x8001},
          {kInt16 | kUnsigned, 2, 0xFFFE, 0xFFFE, 0xFFFE},
          {kInt8, 1, 0xFF, 0x9030, 0xFF},
          {kInt8, 1, 0, 0, 0},
          {kInt8 | kUnsigned, 1, 0xFF, 0x1FF0, 0xFF},
      }));
  constexpr uint32_t kElement = 16 * 3 + 5;
  Program program;
  view_dest_as(program, type).store(map::kDestWindow + kElement * bytes, value, bytes);
  program.report_word(map::kDestWindow + kElement * bytes, bytes);
  view_dest_as(program, kInt16 | kUnsigned).report_word(map::kDestWindow + kElement * 2, 2);
  CHECK(reports_of(kBlackhole, program) == Words{loaded, stored});
}

TEST_CASE("Only trisc2 reaches several elements of DEST at once") {
  Program wide;
  view_dest_as(wide, kBf16, 2).store(map::kDestWindow, 0x40003F80);
  wide.fence().report_word(map::kDestWindow + 2, 2).report_word(map::kDestWindow);
  CHECK(Bench(kBlackhole).start(trisc2, wide).run().reports(trisc2) == Words{0x4000, 0x40003F80});

  Program refused;
  CHECK_THAT(fault_of(kBlackhole, view_dest_as(refused, kBf16).store(map::kDestWindow, 0)),
             Contains("cannot access 4 bytes of DEST"));
}

TEST_CASE("A TRISC's access to DEST goes through the remap") {
  Program program;
  view_dest_as(program, kBf16).store(map::kDestWindow + 32 * 32, 0x3F80, 2);
  program.store(config_address(220), 2).await(config_address(220));
  CHECK(reports_of(kBlackhole, program.report_word(map::kDestWindow + 8 * 32, 2)) == Words{0x3F80});
}

TEST_CASE("The status CSRs show what is queued and what is running") {
  constexpr uint32_t kScalar = 0x104;
  constexpr uint32_t kConfig = 0x40;
  constexpr uint32_t kSync = 0x80;
  constexpr uint32_t kLanesEnabled = 1U << 11 | 1U << 24;
  Bench bench(kBlackhole);
  bench.start(trisc1, Program().tensix({kHold, tt::SETC16(1, 0)}));
  bench.start(
      trisc0,
      Program().tensix({kHold, tt::DMANOP()}).delay(20).report_csr(0xBC0).report_csr(0xBC1));
  bench.start(brisc, Program().delay(40).report_csr(0xBC0)).run();
  constexpr uint32_t kBoth = kScalar | kConfig;
  CHECK(bench.reports(trisc0) ==
        Words{kScalar | kBoth << 13 | kLanesEnabled, kScalar | kSync | (kBoth | kSync) << 11});
  CHECK(bench.reports(brisc) == Words{kBoth | kBoth << 13 | kLanesEnabled});
}

TEST_CASE("The queue status CSR shows whether any vector lane is enabled") {
  const bool flag = GENERATE(false, true);
  constexpr uint32_t kSetUseAndFlag = 10;
  Program program;
  program.tensix({tt::SFPENCC(flag ? 3 : 1, 0, 0, kSetUseAndFlag)}).tensix_sync().report_csr(0xBC0);
  CHECK(reports_of(kBlackhole, program) == Words{flag ? 1U << 11 | 1U << 24 : 0});
}

TEST_CASE("The stream status CSRs follow a stream on a TRISC, and are scratch elsewhere") {
  Bench bench(kBlackhole);
  bench.write(map::kStreamRegisters + 0x5000 + 4 * 29, {77});
  bench.start(trisc0, Program().tensix({tt::SETC16(64, 5)}).tensix_sync().report_csr(0xBC3));
  bench.start(brisc, Program().set_csr_bits(0xBC3, 6).report_csr(0xBC3)).run();
  CHECK(bench.reports(trisc0) == Words{77});
  CHECK(bench.reports(brisc) == Words{6});
}

}  // namespace
}  // namespace tensim::test
