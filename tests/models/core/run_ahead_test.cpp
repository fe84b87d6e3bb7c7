// A core that runs ahead gives what one that is stepped in every cycle gives, whatever disturbs it.
// The bench makes the comparison.
#include <catch2/catch.hpp>
#include <random>

#include "models/isa/config_fields.hpp"
#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

// Four cores work through random loops over words that they share. Core B and the host meanwhile
// rewrite their code, their data and their local RAM, and flush their instruction caches.
class Crowd {
 public:
  Crowd(Generation chip, uint32_t seed) : chip_(chip), random_(seed) {}

  void run() {
    Bench bench(description());
    for (const CoreId core : kWorkers) bench.start(core, worker());
    bench.start(CoreId::brisc, meddler());
    for (unsigned visit = 0; visit < 12; ++visit) {
      bench.advance(1 + pick(300));
      const auto [address, word] = meddling(true);
      bench.write(address, {word}).read(local_word_of(any_worker()));
    }
    bench.run();
    for (const CoreId core : kWorkers)
      CHECK_THAT(bench.wait_of(std::string(name_of(core))), Catch::Contains("ebreak"));
  }

 private:
  static constexpr std::array kWorkers = {CoreId::trisc0, CoreId::trisc1, CoreId::trisc2,
                                          CoreId::ncrisc};
  static constexpr uint32_t kSharedWords = 24;
  static constexpr uint32_t kLocalWords = 8;
  static constexpr uint32_t kSetUpWords = 6;
  static constexpr uint32_t kRewritableWords = 3;

  uint32_t pick(uint32_t choices) { return random_() % choices; }
  Register any_register() { return static_cast<Register>(a0 + pick(4)); }
  CoreId any_worker() { return kWorkers[pick(kWorkers.size())]; }
  uint32_t local_word_of(CoreId core) {
    return map::kLocalRamAlias[index_of(core)] + 4 * pick(kLocalWords);
  }

  ChipDescription description() {
    ChipDescription chip = one_tile_of(chip_);
    chip.riscv.instruction_cache_lines = chip.riscv.small_instruction_cache_lines = 6 << pick(3);
    chip.riscv.branch_predictor_entries = 3 + pick(14);
    chip.riscv.retire_queue_depth = pick(3) == 0 ? 2 + pick(8) : 8;
    chip.riscv.loads_in_flight = 1 + pick(4);
    return chip;
  }

  // An inner loop that adds up words, some of which are in the same line.
  void add_scan(Program& program, Register sum) {
    const uint32_t stride = 4 << pick(4);
    const int loads = 1 + static_cast<int>(pick(3));
    program.addi(t6, a4, 0).li(t5, 2 + pick(8));
    for (int load = 0; load < loads; ++load) program.lw(t2, t6, load * static_cast<int>(stride));
    program.add(sum, sum, t2).addi(t6, t6, static_cast<int>(stride << pick(3))).addi(t5, t5, -1);
    program.bne(t5, zero, -3 - loads);
  }

  void add_work(Program& program) {
    const Register target = any_register();
    const unsigned bytes = 1U << pick(3);
    switch (pick(16)) {
      case 0: program.mul(target, any_register(), any_register()); break;
      case 1: program.divu(target, any_register(), any_register()); break;
      case 2:
      case 3:
      case 4: program.lw(target, a4, static_cast<int>(pick(4 * kSharedWords)), bytes); break;
      case 5: program.lw(target, a5, static_cast<int>(pick(4 * kLocalWords)), bytes); break;
      case 6: program.sw(target, a5, pick(4 * kLocalWords), bytes); break;
      case 7: program.bne(target, any_register(), 2).addi(target, target, 7); break;
      case 8:
        if (pick(3) == 0) program.sw(target, a4, pick(4 * kSharedWords), bytes);
        break;
      case 9:  // Its store evicts the line that its load has brought in.
        if (const uint32_t offset = 4 * pick(kSharedWords); pick(2) == 0)
          program.lw(target, a4, static_cast<int>(offset)).sw(any_register(), a4, offset);
        break;
      case 10: pick(3) == 0 ? program.fence() : program.auipc(target); break;
      case 11: program.jal(target, 2).addi(a0, a0, 1); break;
      case 12: add_scan(program, target); break;
      default: program.addi(target, any_register(), static_cast<int>(pick(99)));
    }
  }

  Program worker() {
    Program program;
    program.li(a4, kData).li(a5, map::kLocalRam).li(t4, 20 + pick(40)).nops(kRewritableWords);
    for (unsigned count = 5 + pick(50); count > 0; --count) add_work(program);
    program.addi(t4, t4, -1);
    program.bne(t4, zero, static_cast<int>(kSetUpWords - program.words().size()));
    for (const Register value : {a0, a1, a2, a3}) program.report(value);
    return program.report_word(map::kWallClockLow);
  }

  // An address and what to write there.
  std::pair<uint32_t, uint32_t> meddling(bool by_host) {
    const uint32_t kind = pick(4);
    if (kind == 0) {
      const uint32_t slot = Bench::kPreamble + kSetUpWords + pick(kRewritableWords);
      return {map::kDefaultResetPc[index_of(any_worker())] + 4 * slot,
              Program().addi(any_register(), any_register(), 1).words()[0]};
    }
    if (kind == 1 && (by_host || chip_ == kBlackhole))
      return {local_word_of(any_worker()), random_()};
    if (kind == 2 && !by_host) {
      const cfg::Name control =
          pick(2) == 0 ? cfg::RISCV_IC_INVALIDATE_InvalidateAll : cfg::DISABLE_RISC_BP_Disable_main;
      return {config_address(control.on(chip_).word), pick(32) << control.on(chip_).shift};
    }
    return {kData + 4 * pick(kSharedWords), random_()};
  }

  Program meddler() {
    Program program;
    for (unsigned count = 0; count < 40; ++count) {
      const auto [address, word] = meddling(false);
      program.delay(pick(80)).store(address, word);
      if (chip_ == kBlackhole) program.report_word(local_word_of(any_worker()));
    }
    return program;
  }

  Generation chip_;
  std::mt19937 random_;
};

TEST_CASE("Running ahead changes no data and no cycle") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t seed = GENERATE(range(0, 60));
  CAPTURE(chip, seed);
  Crowd(chip, seed).run();
}

// The first turn after the misprediction finds the last load further on than later turns do.
TEST_CASE("A loop's turns are alike only once its loads have found their rhythm") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const auto ends_at = [&](uint32_t turns) {
    Program program;
    program.li(a2, kData).li(a5, turns);
    program.add(a0, a0, a1).addi(a2, a2, 16).addi(a5, a5, -1).lw(a1, a2).bne(a5, zero, -4);
    return reports_of(chip, program.report_word(map::kWallClockLow)).at(0);
  };
  CHECK(ends_at(60) - ends_at(10) == 50 * (3 + one_tile_of(chip).riscv.load_latency_l1));
}

}  // namespace
}  // namespace tensim::test
