// The checker's engine. tests/hazards has a whole kernel for each kind of finding.
#include <catch2/catch.hpp>
#include <random>

#include "models/isa/config_fields.hpp"
#include "sim/check/shadow_memory.hpp"
#include "sim/engine/chip_loader.hpp"
#include "sim/engine/simulator.hpp"
#include "tests/models/core/program.hpp"

namespace tensim::test {
namespace {

using check::Clock;
using Texts = std::vector<std::string>;

constexpr GridPoint kTile{1, 2};
constexpr GridPoint kOtherTile{2, 2};
constexpr uint32_t kDone = 0x1F000;
constexpr uint32_t kPagesPushed = map::kStreamRegisters + 0x28;

struct Kernel {
  CoreId core;
  Program program;
  GridPoint tile = kTile;
};

void launch(Simulator& simulator, const std::vector<Kernel>& kernels) {
  std::vector<WordCondition> done;
  for (const Kernel& kernel : kernels) {
    const unsigned index = index_of(kernel.core);
    const Words words = Program(kernel.program).store(kDone + 16 * index, 1).ebreak().words();
    simulator.write(kernel.tile, map::kDefaultResetPc[index],
                    {reinterpret_cast<const uint8_t*>(words.data()), 4 * words.size()});
    simulator.write_word(kernel.tile, kDone + 16 * index, 0);
    simulator.write_word(
        kernel.tile, map::kSoftReset,
        simulator.read_word(kernel.tile, map::kSoftReset) & ~map::kSoftResetBit[index]);
    done.push_back({kernel.tile, kDone + 16 * index, 1});
  }
  REQUIRE(simulator.run_until(done, simulator.now() + 20'000) == RunEnd::done);
  for (const Kernel& kernel : kernels) simulator.write_word(kernel.tile, map::kSoftReset, 0x47800);
}

// "error noc", for each finding of these launches on Blackhole. Both schedulers have to agree on
// every detail, and with an unchecked run on the time.
Texts kinds_in(const std::vector<std::vector<Kernel>>& launches) {
  static const ChipDescription kChip = built_in_chip("blackhole").value();
  Texts kinds;
  std::vector<Texts> details;
  std::vector<Cycle> ends;
  for (const SimulatorOptions& options : {SimulatorOptions{SchedulerKind::fast, false},
                                          {SchedulerKind::fast, true},
                                          {SchedulerKind::clocked, true}}) {
    Simulator simulator(kChip, options);
    for (const GridPoint tile : {kTile, kOtherTile}) {
      simulator.write(tile, kData, std::vector<uint8_t>(0x1000));
      simulator.write_word(tile, map::kKeepAcrossReset, 0x155);
    }
    for (const std::vector<Kernel>& kernels : launches) launch(simulator, kernels);
    ends.push_back(simulator.now());
    kinds.clear();
    Texts& detail = details.emplace_back();
    for (const Finding& finding : simulator.findings()) {
      kinds.push_back((finding.severity == Severity::error ? "error " : "warning ") + finding.kind);
      detail.push_back(finding.message + std::to_string(finding.count));
      for (const Access& access : finding.accesses)
        detail.push_back(std::to_string(access.site.cycle));
    }
  }
  CHECK(ends == std::vector(3, ends[0]));
  CHECK(details[1] == details[2]);
  return kinds;
}

enum NocControl : uint32_t { kRead = 0, kWrite = 2, kMarked = 1 << 4, kStaticChannel = 1 << 7 };
constexpr uint32_t kCommand = map::kNocRegisters + 0x40;
constexpr uint32_t kResponsesAwaited = map::kNocRegisters + 0x240;

// A read comes from the other tile, and a write goes there.
Program& start(Program& program, uint32_t control, uint32_t address, uint32_t bytes) {
  const auto place = [](GridPoint tile) { return tile.x | tile.y << 6; };
  const bool reads = (control & kWrite) == 0;
  for (const auto& [offset, value] : {std::pair{0x00U, address},
                                      {0x08, place(reads ? kOtherTile : kTile)},
                                      {0x0C, address},
                                      {0x14, place(reads ? kTile : kOtherTile)},
                                      {0x1C, control},
                                      {0x20, bytes},
                                      {0x40, 1}}) {
    program.store(map::kNocRegisters + offset, value);
  }
  return program;
}

Program& transfer(Program& program, uint32_t control, uint32_t address, uint32_t bytes) {
  return start(program, control, address, bytes).poll(kCommand, 0);
}

TEST_CASE("clocks that share their parts know exactly what plain vectors would") {
  constexpr unsigned kNodes = 5;
  constexpr unsigned kAgents = 2 * kNodes + 1;
  std::vector<Clock> clocks;
  for (unsigned agent = 0; agent < kAgents; ++agent)
    clocks.emplace_back(agent / 2 < kNodes ? agent / 2 : check::kHost);
  std::array<std::array<check::Time, kAgents - 1>, kAgents> plain{};
  std::mt19937 random(1);
  unsigned wrong = 0;
  for (unsigned step = 0; step < 20'000; ++step) {
    const unsigned agent = random() % kAgents;
    const unsigned other = random() % kAgents;
    if (random() % 2 == 0 && agent < kAgents - 1) {
      clocks[agent].raise(agent % 2, ++plain[agent][agent]);
    } else {
      clocks[agent].join(Clock(clocks[other]));
      for (unsigned i = 0; i < kAgents - 1; ++i)
        plain[agent][i] = std::max(plain[agent][i], plain[other][i]);
    }
    for (const unsigned seen : {agent, other}) {
      for (unsigned i = 0; i < kAgents - 1; ++i) {
        const check::Time time = plain[seen][i];
        wrong +=
            !clocks[seen].knows(i / 2, i % 2, time) || clocks[seen].knows(i / 2, i % 2, time + 1);
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("a shadow page gives each byte's last write") {
  check::ShadowPage page;
  std::array<check::Time, 128> plain{};
  std::mt19937 random(2);
  unsigned wrong = 0;
  for (check::Time step = 2; step < 5000; ++step) {
    const auto begin = static_cast<uint16_t>(random() % plain.size());
    const auto end = static_cast<uint16_t>(std::min(begin + 1 + random() % 24, plain.size()));
    page.add_write({.touch = {.time = step / 2}, .begin = begin, .end = end}, true);
    std::fill(plain.begin() + begin, plain.begin() + end, step / 2);
    for (unsigned byte = 0; byte < plain.size(); ++byte) {
      const auto marks = page.writes_in(byte, byte + 1);
      wrong += marks.size() > 1 || (marks.empty() ? 0 : marks[0].touch.time) != plain[byte];
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("time does not order a NoC read; a barrier does") {
  const bool with_barrier = GENERATE(false, true);
  Program reader;
  transfer(reader, kRead, kData, 256).delay(1000);
  if (with_barrier) reader.poll(kResponsesAwaited, 0);
  reader.load(a0, kData + 64).poll(kResponsesAwaited, 0);
  CHECK(kinds_in({{{CoreId::brisc, reader}}}) == (with_barrier ? Texts{} : Texts{"error noc"}));
}

TEST_CASE("time does not free a command buffer; a look at it does, and so does a barrier") {
  const auto kinds = [](uint32_t polled) {
    Program reader;
    start(reader, kRead, kData, 256).fence().delay(1000).poll(polled, 0);
    transfer(reader, kRead, kData + 256, 256).poll(kResponsesAwaited, 0);
    return kinds_in({{{CoreId::brisc, reader}}});
  };
  constexpr uint32_t kNextBuffer = 0x800;
  CHECK(kinds(kCommand).empty());
  CHECK(kinds(kResponsesAwaited).empty());
  CHECK(kinds(kCommand + kNextBuffer) == Texts{"error noc"});
}

TEST_CASE("a look at what is outstanding can overtake the start of a transfer") {
  Program reader;
  start(reader, kRead, kData, 256).delay(1000).poll(kResponsesAwaited, 0);
  CHECK(kinds_in({{{CoreId::brisc, reader}}}) == Texts{"warning riscv-order"});
}

TEST_CASE("a mutex keeps its holders apart in DEST, but does not hand DEST over") {
  constexpr uint32_t kVectorDone = 1 << 11;
  const uint32_t drain = tt::STALLWAIT(kBlockAll, kVectorDone);
  const uint32_t store = tt::SFPSTORE(0, 3, 0, 0);
  const uint32_t load = tt::SFPLOAD(0, 3, 0, 0);
  const uint32_t lock = tt::ATGETM(0);
  const uint32_t unlock = tt::ATRELM(0);
  const auto kinds = [](const Words& first, const Words& second) {
    return kinds_in({{{CoreId::trisc1, Program().tensix(first).tensix_sync()},
                      {CoreId::trisc2, Program().delay(500).tensix(second).tensix_sync()}}});
  };
  const Texts lucky = {"warning dest-handoff"};
  CHECK(kinds({lock, store, drain, unlock}, {lock, store, drain, unlock}).empty());
  CHECK(kinds({lock, store, drain, unlock}, {lock, unlock, load}) == lucky);
  CHECK(kinds({lock, store, drain, unlock, load, lock, store, drain, unlock},
              {lock, store, drain, unlock}) == lucky);
  // Whoever knows that it has been taken can only come second.
  CHECK(kinds({lock, tt::SEMPOST(1), store, drain, unlock}, {kHold, lock, unlock, load}).empty());
}

TEST_CASE("a flag vouches for a payload only on a static channel") {
  const uint32_t channel = GENERATE(0U, uint32_t{kStaticChannel});
  Program sender;
  sender.store(kData + 0x800, 1).await(kData + 0x800);
  transfer(sender, kWrite | kMarked | channel, kData, 256);
  transfer(sender, kWrite | kMarked | channel, kData + 0x800, 4).poll(kResponsesAwaited, 0);
  const Program receiver = Program().poll(kData + 0x800, 1, true).load(a0, kData);
  CHECK(kinds_in({{{CoreId::brisc, sender}, {CoreId::brisc, receiver, kOtherTile}}}) ==
        (channel != 0 ? Texts{} : Texts{"error noc"}));
}

TEST_CASE("a wait for one page proves nothing of the second, though that is there") {
  const uint32_t awaited = GENERATE(1U, 2U);
  Program producer;
  for (uint32_t page = 0; page < 2; ++page)
    transfer(producer, kRead, kData + 256 * page, 256)
        .poll(kResponsesAwaited, 0)
        .store(kPagesPushed, page + 1);
  constexpr uint32_t kBackIfBelow = 0xFFDF6EE3;  // bltu t5, t4, -4
  Program consumer;
  consumer.delay(2000)
      .li(t6, kPagesPushed)
      .li(t4, awaited)
      .lw(t5, t6)
      .raw(kBackIfBelow)
      .load(a0, kData + 256);
  CHECK(kinds_in({{{CoreId::ncrisc, producer}, {CoreId::brisc, consumer}}}) ==
        (awaited == 2 ? Texts{} : Texts{"error cb"}));
}

TEST_CASE("a SEMWAIT proves only the post that it needs, and only to what its mask blocks") {
  constexpr uint32_t kBlockSync = 2;
  const auto kinds = [](unsigned waits, uint32_t mask) {
    const uint32_t word = cfg::SCRATCH_SEC0_val.blackhole.word;
    const Program writer =
        Program().tensix({tt::SEMPOST(1), tt::RMWCIB0(1, 1, word), tt::SEMPOST(1)});
    Program reader = Program().delay(500);
    for (unsigned i = 1; i < waits; ++i) reader.tensix({kHold, tt::SEMGET(1)});
    reader.tensix({tt::SEMWAIT(mask, 1, 1), tt::RDCFG(0, word)}).tensix_sync();
    return kinds_in({{{CoreId::trisc0, writer}, {CoreId::trisc1, reader}}});
  };
  CHECK(kinds(2, kBlockAll).empty());
  CHECK(kinds(1, kBlockAll) == Texts{"error cfg-cross-thread"});
  CHECK(kinds(2, kBlockSync) == Texts{"error cfg-cross-thread"});
}

TEST_CASE("the host orders one launch before the next, but not what it left under way") {
  const bool with_barrier = GENERATE(false, true);
  Program first;
  transfer(first, kWrite | kMarked, kData, 256).delay(1000);
  if (with_barrier) first.poll(kResponsesAwaited, 0);
  const Program second = Program().load(a0, kData);
  CHECK(kinds_in({{{CoreId::brisc, first}}, {{CoreId::ncrisc, second, kOtherTile}}}) ==
        (with_barrier ? Texts{} : Texts{"error noc", "error noc"}));
}

TEST_CASE("Auto TTSync orders a store to a GPR only while it tracks GPRs") {
  const bool tracks = GENERATE(false, true);
  const cfg::ThreadField on = cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions.blackhole;
  const cfg::ThreadField gprs = cfg::TENSIX_TRISC_SYNC_TrackGPR.blackhole;
  Program program;
  program.tensix({tt::SETC16(on.word, on.place(1) | gprs.place(tracks))}).tensix_sync();
  program.store(gpr_address(1), 7).tensix({tt::ADDDMAREG(0, 2, 1, 1)}).tensix_sync();
  CHECK(kinds_in({{{CoreId::trisc0, program}}}) == (tracks ? Texts{} : Texts{"error mmio-order"}));
}

TEST_CASE("the MOP configuration may change after mop_sync, or to the value that it has") {
  const auto kinds = [](bool syncs, uint32_t turns) {
    Program program;
    for (const auto& [slot, value] : {std::pair{0U, 1U},
                                      {1, 8},
                                      {2, tt::NOP()},
                                      {3, tt::NOP()},
                                      {5, tt::DMANOP()},
                                      {6, tt::NOP()},
                                      {7, tt::DMANOP()}})
      program.store(map::kMopConfig + 4 * slot, value);
    program.tensix({tt::MOP(1, 0, 0)}).delay(200);
    if (syncs) program.store(map::kMopSync, 0).await(map::kMopSync);
    return kinds_in({{{CoreId::trisc1, program.store(map::kMopConfig + 4, turns).tensix_sync()}}});
  };
  CHECK(kinds(true, 9).empty());
  CHECK(kinds(false, 8).empty());
  CHECK(kinds(false, 9) == Texts{"error mmio-order"});
}

TEST_CASE("reads of what nothing has written are warnings") {
  CHECK(kinds_in({{{CoreId::brisc, Program().load(a0, kData + 0x8000)}}}) ==
        Texts{"warning undefined"});
  CHECK(kinds_in({{{CoreId::trisc1, Program().tensix({tt::SFPLOAD(0, 3, 0, 0)})}}}) ==
        Texts{"warning undefined"});
}

TEST_CASE("the last writer is traced through a NoC copy") {
  Simulator simulator(built_in_chip("blackhole").value(), SimulatorOptions{.check = true});
  simulator.write(kTile, kData, std::vector<uint8_t>(256));
  Program sender = Program().store(kData + 32, 5).await(kData + 32);
  launch(simulator, {{CoreId::brisc,
                      transfer(sender, kWrite | kMarked, kData, 256).poll(kResponsesAwaited, 0)}});
  const std::vector<Access> writers = simulator.writers(kOtherTile, kData + 33);
  REQUIRE(writers.size() == 2);
  CHECK(writers[0].role == "brisc's NoC write last wrote it");
  CHECK(writers[1].site.pc == 16);
  CHECK(writers[1].site.tile == kTile);
  CHECK(simulator.writers(kOtherTile, kData + 36).size() == 1);
}

}  // namespace
}  // namespace tensim::test
