// Parked cores and sleeping units give what stepping everything in every cycle gives. The bench
// makes the comparison.
#include <catch2/catch.hpp>
#include <random>

#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

using Catch::Contains;
using enum CoreId;

TEST_CASE("A poll that cannot end is a deadlock that names what it reads") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const bool fenced = GENERATE(false, true);
  const auto [address, name] = GENERATE(table<uint32_t, std::string>({
      {kData, "the L1 word at 0x20000"},
      {semaphore_address(3), "semaphore 3"},
      {mailbox_address(0) + 4, "the mailbox shared with brisc"},
      {map::kGprs, "the register at 0xffe00000"},
  }));
  Bench bench(chip);
  CHECK(bench.start(trisc0, Program().poll(address, 1, fenced)).run().wait_of("trisc0") ==
        "polls " + name + ", which stays 0x0 at " + (fenced ? "0x601c" : "0x6018"));
}

TEST_CASE("An empty loop parks, and runs on when the host rewrites it") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  bench.start(brisc, Program().beq(zero, zero, 0).store(kData, 1)).run();
  CHECK(bench.wait_of("brisc") == "is in an endless loop at 0x8");
  CHECK(bench.advance(777).write(8, Program().nops(1).words()).run().read(kData) == Words{1});
}

TEST_CASE("A load and its branch park and wake exactly, on any pipeline") {
  const Generation generation = GENERATE(kBlackhole, kWormhole);
  const uint32_t seed = GENERATE(range(0, 60));
  CAPTURE(generation, seed);
  std::mt19937 random(seed);
  const auto pick = [&](uint32_t choices) -> uint32_t { return random() % choices; };
  ChipDescription chip = one_tile_of(generation);
  chip.riscv.instruction_cache_lines = pick(2) == 0 ? pick(4) : 64;
  chip.riscv.branch_predictor_entries = 1 + pick(8);
  chip.riscv.retire_queue_depth = 1 + pick(10);
  chip.riscv.loads_in_flight = 1 + pick(3);
  chip.riscv.load_latency_control = 1 + pick(9);

  constexpr uint32_t kPolled = map::kStreamRegisters + 4 * 29;
  constexpr uint32_t kRounds = 8;
  Program program;
  for (uint32_t round = 1; round <= kRounds; ++round) {
    program.nops(pick(4)).li(t6, kPolled).li(t4, round);
    if (pick(3) == 0) program.divu(t4, t4, a0).li(t4, round);
    if (pick(3) == 0) program.mul(a1, t4, t4).sw(t4, Program::kReportBase, 0x100);
    program.lw(t5, t6).bne(t5, t4, -1).report_word(map::kWallClockLow);
  }
  Bench bench(chip);
  bench.start(trisc0, program);
  for (uint32_t round = 1; round <= kRounds; ++round) {
    bench.advance(pick(60)).write(kPolled, {100 + round}).advance(pick(30));
    if (pick(2) == 0) {
      CHECK_THAT(bench.run().wait_of("trisc0"), Contains("polls"));
    }
    bench.advance(pick(9)).write(kPolled, {round}).run();
  }
  CHECK_THAT(bench.wait_of("trisc0"), Contains("ebreak"));
}

TEST_CASE("A parked poll runs on when the host rewrites its branch") {
  Bench bench(GENERATE(kBlackhole, kWormhole));
  // The branch is the first word of a block of L1 that is watched apart from the load's.
  const Program program = Program().nops(57).poll(semaphore_address(0), 1).store(kData, 1);
  CHECK_THAT(bench.start(trisc0, program).run().wait_of("trisc0"), Contains("at 0x60fc"));
  CHECK(bench.advance(99).write(0x6100, Program().nops(1).words()).run().read(kData) == Words{1});
}

// The TRISCs pass a token among themselves, each time by other means, while core B writes near the
// words that they poll. Each notes when the token arrives.
class Relay {
 public:
  Relay(Generation chip, uint32_t seed) : chip_(chip), random_(seed) {
    for (Program& program : programs_) configure(program);
    unsigned holder = 0;
    for (uint32_t leg = 1; leg <= kLegs; ++leg) {
      const unsigned next = (holder + 1 + pick(2)) % kThreads;
      programs_[holder].delay(pick(3) == 0 ? pick(4000) : pick(40));
      hand_over(holder, next, leg);
      programs_[next].report_word(map::kWallClockLow);
      holder = next;
    }
    programs_[holder].store(kData + 0x3000, 1);
    for (unsigned i = 0; i < 8; ++i) noise_.delay(pick(2000)).store(flag_of(pick(kLegs)) + 4, i);
  }

  void run() {
    Bench bench(chip_);
    for (unsigned i = 0; i < kThreads; ++i) bench.start(trisc_of(i), programs_[i]);
    bench.start(brisc, noise_);
    for (unsigned i = 0; i < 3; ++i) bench.advance(pick(3000));
    CHECK(bench.run().read(kData + 0x3000) == Words{1});
    for (const char* core : {"trisc0", "trisc1", "trisc2"})
      CHECK_THAT(bench.wait_of(core), Contains("ebreak"));
  }

 private:
  static constexpr uint32_t kLegs = 12;

  uint32_t pick(uint32_t choices) { return random_() % choices; }
  static uint32_t flag_of(uint32_t leg) { return kData + 0x60 * leg; }

  void configure(Program& program) {
    if (chip_ != kBlackhole) return;
    program.set_csr_bits(kCfg0, pick(2) * kNoFusion | (pick(4) == 0 ? 8 : 0));
    program.tensix({tt::SETC16(56, pick(2) * 0x1D)}).tensix_sync();
  }

  void hand_over(unsigned from, unsigned to, uint32_t leg) {
    Program& sender = programs_[from];
    Program& receiver = programs_[to];
    const uint32_t flag = flag_of(leg);
    const uint32_t semaphore = 1U << to;  // Each receiver has its own.
    const uint32_t take = tt::SEMGET(semaphore);
    const uint32_t stream_register = map::kStreamRegisters + 0x1000 * leg + 4 * 29;
    const bool fenced = pick(2) != 0;
    switch (pick(chip_ == kBlackhole ? 9 : 8)) {
      case 0:
        sender.store(flag, leg);
        receiver.poll(flag, leg, fenced);
        break;
      case 1:
        sender.set_gpr(1, flag / 16).set_gpr(2, leg).tensix({tt::ATINCGET(0, 31, 0, 2, 1)});
        receiver.poll(flag, leg, fenced);
        break;
      case 2:
        sender.tensix({tt::SEMPOST(semaphore)});
        receiver.poll(semaphore_address(to), 1, fenced).tensix({take}).tensix_sync();
        break;
      case 3:
        sender.store(semaphore_address(to), 0);
        receiver.tensix({tt::SEMWAIT(kBlockAll, semaphore, 1), take}).set_gpr(3, leg);
        receiver.poll(gpr_address(3), leg, fenced);
        break;
      case 4:
        sender.store(mailbox_address(to + 1), leg);
        if (fenced) receiver.poll(mailbox_address(from + 1) + 4, 1);
        receiver.await(mailbox_address(from + 1));
        break;
      case 5:
        sender.store(stream_register, leg);
        receiver.poll(stream_register, leg, fenced);
        break;
      case 6:
        sender.set_gpr(4, leg).tensix({tt::WRCFG(4, 0, 8 + leg)});
        receiver.poll(config_address(8 + leg), leg, fenced);
        break;
      case 7:
        // ATCAS takes the unit from everyone, so it starts only once the sender has done with it.
        sender.tensix_sync().store(flag + 8, 1).delay(pick(300)).store(flag, 1);
        receiver.poll(flag + 8, 1, fenced).set_gpr(1, flag / 16);
        receiver.tensix({tt::ATCAS(0, 2, 1, 0, 0, 1)}).tensix_sync();
        break;
      default:
        sender.store(stream_register, leg);
        receiver.tensix({tt::SETC16(59, leg), tt::STREAMWAIT(kBlockAll, leg, 0, 0), tt::NOP()});
        receiver.tensix_sync();
    }
  }

  Generation chip_;
  std::mt19937 random_;
  std::array<Program, kThreads> programs_;
  Program noise_;
};

TEST_CASE("Random hand-overs give the same data, cycles and activity under both schedulers") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t seed = GENERATE(range(0, 40));
  CAPTURE(chip, seed);
  Relay(chip, seed).run();
}

}  // namespace
}  // namespace tensim::test
