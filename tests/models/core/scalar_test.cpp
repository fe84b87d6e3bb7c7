// The units that move words about: the scalar unit, the configuration unit and the mover.
#include <catch2/catch.hpp>

#include "models/isa/config_fields.hpp"
#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

using Catch::Contains;
using enum CoreId;

constexpr uint32_t kLine = 1;  // The GPR that points at kData.

Program pointing_at_data() { return Program().set_gpr(kLine, kData / 16); }

TEST_CASE("The scalar and configuration units hold a thread for their documented times") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const auto gap = [chip](uint32_t first, uint32_t second) {
    return thread_gaps(chip, pointing_at_data().tensix({first, second}))[0];
  };
  CHECK(gap(tt::DMANOP(), kNop) == 1);
  CHECK(gap(tt::ADDDMAREG(0, 8, 2, 3), tt::DMANOP()) == 3);
  CHECK(gap(tt::ADDDMAREG(0, 8, 4, 3), tt::DMANOP()) == 4);
  CHECK(gap(tt::ADDDMAREG(0, 8, 2, 3), kNop) == (chip == kWormhole ? 3 : 2));
  CHECK(gap(tt::REG2FLOP(1, 0, 0, 0, 0, 0), kNop) == 2);
  CHECK(gap(tt::LOADIND(1, 0, 0, 2, kLine), kNop) == 3);
  CHECK(gap(tt::ATINCGET(0, 31, 0, 2, kLine), kNop) == 3);
  CHECK(gap(tt::ATINCGET(0, 31, 0, 2, kLine), tt::ATSWAP(0, 1, 4, kLine)) == 12);
  // These leave the gate as they end.
  CHECK(gap(kNop, tt::FLUSHDMA(0)) == 2);
  CHECK(gap(kNop, tt::ATCAS(0, 1, 0, 0, 0, kLine)) == 15);

  const uint32_t write = tt::WRCFG(0, 0, kScratchWord);
  const uint32_t modify = tt::RMWCIB0(1, 1, kScratchWord);
  CHECK(gap(write, write) == 1);
  CHECK(gap(write, modify) == 2);
  CHECK(gap(modify, modify) == 1);
  CHECK(gap(tt::RDCFG(2, kScratchWord), kNop) == (chip == kWormhole ? 2 : 1));
  if (chip == kWormhole) return;
  const uint32_t from_stream = tt::STREAMWRCFG(0, 0, kScratchWord);
  CHECK(gap(from_stream, from_stream) == 1);
  CHECK(gap(from_stream, write) == 4);
  CHECK(gap(from_stream, modify) == 5);
}

TEST_CASE("A load's GPR is stale until FLUSHDMA has waited for it") {
  const auto [between, seen] = GENERATE(table<uint32_t, uint32_t>(
      {{kNop, 0}, {tt::FLUSHDMA(0b1110), 0}, {tt::FLUSHDMA(1), 9}, {tt::FLUSHDMA(0), 9}}));
  Program program = pointing_at_data();
  program.tensix({tt::LOADIND(1, 0, 0, 2, kLine), between, tt::ADDDMAREG(1, 3, 0, 2)});
  Bench bench(GENERATE(kBlackhole, kWormhole));
  CHECK(bench.write(kData, {9}).start(trisc0, program.report_gprs({3})).run().reports() ==
        Words{seen});
}

TEST_CASE("ATINCGET wraps within its width and returns the old word") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.write(kData, {0, 0xABCD00FE, ~0U});
  bench.start(trisc0,
              pointing_at_data()
                  .set_gpr(2, 3)
                  .set_gpr(3, 2)
                  .tensix({tt::ATINCGET(0, 7, 1, 2, kLine), tt::ATINCGET(0, 31, 2, 3, kLine)})
                  .report_gprs({2, 3}));
  CHECK(bench.run().reports() == Words{0xABCD00FE, ~0U});
  CHECK(bench.read(kData, 3) == Words{0, 0xABCD0001, 1});
}

TEST_CASE("ATSWAP writes the halves of its mask, from four GPRs or from one") {
  const auto line_after = [](uint32_t instruction) {
    Program program = pointing_at_data().set_gpr(4, 0x11112222).set_gpr(5, 0x33334444);
    Bench bench(kWormhole);
    return bench.write(kData, Words(4, ~0U))
        .start(trisc0, program.tensix({instruction}))
        .run()
        .read(kData, 4);
  };
  const uint32_t swap = tt::ATSWAP(0, 0b01001101, 5, kLine);
  CHECK(line_after(swap) == Words{0xFFFF2222, 0x33334444, ~0U, 0xFFFF0000});
  CHECK(line_after(swap | 1U << 22) == Words{0xFFFF0000, 0x33334444, ~0U, 0xFFFF0000});
}

TEST_CASE("ATCAS retries every 15 cycles, and keeps other threads out of the unit") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.write(kData + 8, {0x13});
  bench.start(trisc0, pointing_at_data().tensix({tt::ATCAS(0, 9, 3, 2, 0, kLine)})).trace(20);
  const Cycle began = bench.issue_cycles("thread0").back() + 1;
  bench.start(trisc1, Program().tensix({tt::DMANOP()})).run();
  CHECK_THAT(bench.wait_of("thread0"), Contains("the L1 words that its atomic tests"));
  CHECK(bench.issued("thread1") == 0);

  bench.advance(GENERATE(100, 107)).write(kData + 8, {3});
  CHECK((bench.run_until(kData + 8, 9) + 1 - began) % 15 == 0);
  CHECK(bench.run().issued("thread1") == 1);
}

TEST_CASE("ATINCGETPTR steps a FIFO's pointers, and waits while it is full or empty") {
  // Three-bit pointers, so four places.
  const uint32_t pop = tt::ATINCGETPTR(0, 0, 0, 3, 0, 2, kLine);
  const uint32_t push_two = tt::ATINCGETPTR(0, 0, 1, 3, 1, 2, kLine);
  const uint32_t peek = tt::ATINCGETPTR(0, 1, 0, 3, 0, 2, kLine);
  const auto [instruction, before, after, result] =
      GENERATE_COPY(table<uint32_t, Words, Words, Words>({
          {pop, {7, 1}, {0, 1}, {7}},
          {peek, {7, 1}, {7, 1}, {7}},
          {push_two, {6, 6}, {6, 0}, {6}},
          {pop, {5, 5}, {5, 5}, {0}},
          {push_two, {6, 2}, {6, 2}, {0}},
      }));
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.write(kData, before)
      .start(trisc0, pointing_at_data().tensix({instruction}).report_gprs({2}));
  CHECK(bench.run().reports() == result);
  CHECK(bench.read(kData, 2) == after);
  CHECK(bench.wait_of("thread0").empty() == (result[0] != 0));
}

TEST_CASE("STOREIND writes four datums of SrcA or SrcB") {
  const uint32_t to_srcb = GENERATE(0, 1);
  Program program;
  // Row 1, columns 8 to 11. The low halves are in DEST's layout.
  program.set_gpr(1, (to_srcb != 0 ? 0 : 16) + 4 + 2).set_gpr(4, 0x4000007F).set_gpr(5, 0xC0404080);
  program.store(config_address(1), 0x55 << 17).store(config_address(3), 3 << 16);
  program.tensix({tt::SETC16(2, 1), tt::SETC16(3, 1)}).await(config_address(3));
  program.tensix({tt::STOREIND(0, 0, to_srcb, 0, 0, 4, 1), tt::SETDVALID(3),
                  to_srcb != 0 ? tt::MOVB2D(0, 1, 0, 0, 0) : tt::MOVA2D(0, 1, 0, 0, 0)});
  program.tensix_sync();
  for (uint32_t column = 7; column < 12; ++column)
    program.report_word(map::kDestWindow + 2 * column, 2);
  CHECK(reports_of(kBlackhole, program) == Words{0, 0x3F80, 0x4000, 0x4040, 0xC040});
}

TEST_CASE("STOREIND to Src waits for its bank, and reaches only one face") {
  const uint32_t store = tt::STOREIND(0, 0, 1, 0, 0, 4, 1);
  Bench bench(kWormhole);
  bench.start(trisc0, Program().tensix({tt::SETDVALID(2), tt::SETDVALID(2), store})).run();
  CHECK_THAT(bench.wait_of("thread0"), Contains("give back a SrcB bank"));
  CHECK_THAT(fault_of(kWormhole, Program().set_gpr(1, 64).tensix({store})),
             Contains("row 16 of SrcB"));
}

TEST_CASE("SETDMAREG's special form clears GPRs, and refuses to read Blackhole's packer") {
  const auto after = [](uint32_t size, uint32_t half) {
    Program program;
    for (uint32_t gpr = 4; gpr < 8; ++gpr) program.set_gpr(gpr, ~0U);
    program.tensix({tt::SETDMAREG(size, 15 << 3, 1, half)});
    return reports_of(kWormhole, program.report_gprs({4, 5, 6, 7}));
  };
  CHECK(after(0, 11) == Words{~0U, 0xFFFF, ~0U, ~0U});
  CHECK(after(1, 11) == Words{~0U, 0, ~0U, ~0U});
  CHECK(after(2, 11) == Words{0, 0, 0, 0});
  CHECK(after(3, 11) == Words{0xFFFF0000, 0xFF00FFFF, 0, ~0U});
  CHECK_THAT(fault_of(kBlackhole, Program().tensix({tt::SETDMAREG(2, 0, 1, 0)})),
             Contains("not modelled"));
}

TEST_CASE("REG2FLOP writes one or four words of the THCON configuration") {
  Program program = Program().set_gpr(4, 40).set_gpr(5, 50);
  program.tensix({tt::REG2FLOP(1, 0, 0, 0, 13, 5), tt::REG2FLOP(0, 0, 0, 0, 17, 6)}).tensix_sync();
  for (const uint32_t word : {12, 13, 16, 17}) program.report_word(config_address(52 + word));
  CHECK(reports_of(kWormhole, program) == Words{0, 50, 40, 50});
  CHECK_THAT(fault_of(kWormhole, Program().tensix({tt::REG2FLOP(1, 0, 0, 0, 100, 0)})),
             Contains("cannot reach configuration word 152"));
}

TEST_CASE("REG2FLOP sets an address counter or its carriage return") {
  // The packer's channel 1 X is the last column that it packs.
  const auto packed_words = [](const Words& instructions) {
    Program program = Program().set_gpr(4, 0x0F000700);
    program.store(config_address(58), 0x8551).store(config_address(57), kData / 16);
    program.store(config_address(1), 0x555 << 17).await(config_address(1));
    program.tensix(instructions).tensix({tt::wormhole::PACR(0, 0, 1, 0, 0, 0, 1)});
    Bench bench(kWormhole);
    const Words line =
        bench.write(kData, Words(16, ~0U)).start(trisc0, program).run().read(kData, 16);
    return std::ranges::count(line, 0U);
  };
  constexpr uint32_t kLastColumn = 1 << 5 | 2 << 3;
  constexpr uint32_t kCarriage = 1 << 2;
  CHECK(packed_words({tt::REG2FLOP(3, 2, 1, 0, kLastColumn, 4)}) == 4);
  CHECK(packed_words({tt::REG2FLOP(3, 2, 3, 0, kLastColumn, 4)}) == 8);
  CHECK(packed_words({tt::REG2FLOP(3, 3, 3, 1, kLastColumn, 4)}) == 4);
  const uint32_t set_carriage = tt::REG2FLOP(3, 2, 3, 0, kLastColumn | kCarriage, 4);
  CHECK(packed_words({set_carriage}) == 4);
  CHECK(packed_words({set_carriage, tt::ADDRCRXY(4, 0, 0, 0, 0, 4)}) == 8);
}

TEST_CASE("STREAMWRCFG copies a stream register into the configuration") {
  Bench bench(kBlackhole);
  bench.write(map::kStreamRegisters + 0x7000 + 4 * 36, {1234});
  Program program;
  program.tensix(
      {tt::SETC16(59 + 3, 7), tt::STREAMWRCFG(3, 36, kScratchWord), tt::RDCFG(2, kScratchWord)});
  CHECK(bench.start(trisc0, program.report_gprs({2})).run().reports() == Words{1234});
}

enum Direction : uint32_t { kClearL1, kCopyOut, kClearOutside, kCopyWithinL1 };
constexpr uint32_t kTarget = kData + 0x1000;
constexpr uint32_t kTdmaCommand = map::kTdmaRegisters + 0x10;
constexpr uint32_t kTdmaStatus = map::kTdmaRegisters + 0x14;
constexpr uint32_t kTdmaIdle = 0x428;

Program with_transfer(Generation chip, uint32_t destination, uint32_t bytes, Direction direction) {
  const uint32_t first = config_address(cfg::THCON_SEC0_REG6_Source_address.on(chip).word);
  Program program = Program().store(first, kData / 16).store(first + 4, destination / 16);
  return program.store(first + 8, direction << 30 | bytes / 16).await(first + 8);
}

Program& command(Program& program, uint32_t word, const Words& parameters) {
  for (uint32_t i = 0; i < parameters.size(); ++i)
    program.store(map::kTdmaRegisters + 4 * i, parameters[i]);
  return program.store(kTdmaCommand, word);
}

TEST_CASE("The mover copies 128 bytes in 11 cycles, and clears them in 8") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const bool copies = GENERATE(true, false);
  Bench bench(chip);
  bench.write(kData, Words(64, 5)).write(kTarget, Words(64, 1));
  bench.start(trisc0, with_transfer(chip, kTarget, 144, copies ? kCopyWithinL1 : kClearL1)
                          .tensix({tt::XMOV(0, 0)}));
  const uint32_t value = copies ? 5 : 0;
  const Cycle first = bench.run_until(kTarget, value);
  CHECK(bench.run_until(kTarget + 128, value) == first + (copies ? 11 : 8));
  CHECK(bench.run().read(kTarget + 140, 2) == Words{value, 1});
}

TEST_CASE("The instruction after a WRCFG sees the old value, and the next the new") {
  const uint32_t padding = GENERATE(0, 1);
  Program program =
      with_transfer(kBlackhole, kTarget, 16, kCopyWithinL1).set_gpr(2, kTarget / 16 + 1);
  program.tensix({tt::WRCFG(2, 0, 89)}).tensix(Words(padding, kNop)).tensix({tt::XMOV(0, 0)});
  Bench bench(kBlackhole);
  CHECK(bench.write(kData, {5}).start(trisc0, program).run().read(kTarget + 16 * padding) ==
        Words{5});
}

TEST_CASE("The mover writes the configuration, and stays inside its memories") {
  Program program = with_transfer(kWormhole, 4 * (188 + 8), 16, kCopyOut).tensix({tt::XMOV(0, 0)});
  program.tensix_sync().report_word(config_address(188 + 11));
  CHECK(Bench(kWormhole).write(kData, {1, 2, 3, 4}).start(trisc0, program).run().reports() ==
        Words{4});
  CHECK_THAT(fault_of(kWormhole,
                      with_transfer(kWormhole, 0x16DFF0, 32, kClearL1).tensix({tt::XMOV(0, 0)})),
             Contains("past the end of L1") && Contains("XMOV"));
}

TEST_CASE("NCRISC runs what the mover has put in its instruction RAM") {
  const Words code = Program().store(kTarget, 77).ebreak().nops(2).words();
  Program loader;
  command(loader, 0x40, {kData / 16, 0x4000, 2, kCopyOut})
      .poll(kTdmaStatus, 0x429)
      .poll(kTdmaStatus, kTdmaIdle);
  ChipDescription chip = one_tile_of(kWormhole);
  chip.mover.latency = 50;
  Bench bench(chip);
  bench.write(kData, code).start(ncrisc, loader.jump(0xFFC00000)).run();
  CHECK(bench.read(kTarget) == Words{77});
  CHECK(bench.wait_of("ncrisc") == "is paused at ebreak at 0xffc00014");
  CHECK_THAT(fault_of(kWormhole, Program().jump(0xFFC00000)), Contains("instruction fetch"));
}

TEST_CASE("TDMA commands queue four deep, and run in order") {
  Program program = Program().store(map::kTdmaRegisters + 0x2C, kData / 16 - 1);
  command(program, 0x40, {0, kTarget / 16, 0x100, kClearL1});
  command(program, 0x80000046, {});
  command(program, 0x766, {kTarget + 0xFF8, 0, 8, 9});
  command(program, 0xC1200140, {});  // One unit from the base + 1 to unit 0x20.
  command(program, 0x80000089, {}).delay(4).report_word(kTdmaStatus);
  command(program, 0x80000089, {});
  Bench bench(kWormhole);
  bench.write(kData, {6}).start(trisc0, program).advance(150);
  CHECK_THAT(bench.wait_of("trisc0"), Contains("room in the mover's command queue"));
  CHECK(bench.run().reports() == Words{0x005});
  CHECK(bench.read(kTarget + 0xFF8, 2) == Words{8, 9});
  CHECK(bench.read(0x200) == Words{6});
}

}  // namespace
}  // namespace tensim::test
