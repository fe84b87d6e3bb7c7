// A core that uses a NoC interface unit ahead of time gives what one that is stepped in every cycle
// gives. The bench makes the comparison.
#include <catch2/catch.hpp>
#include <random>

#include "tests/models/core/bench.hpp"

namespace tensim::test {
namespace {

constexpr uint32_t kRead = 0x00, kAcknowledgedWrite = 0x12;
constexpr uint32_t kTargetField = 0x00, kReturnField = 0x0C, kControlField = 0x1C,
                   kLengthField = 0x20;
constexpr uint32_t kCounters = 0x200, kAccepted = 0x210, kAwaited = 0x240;

constexpr uint32_t niu_at(unsigned noc) { return map::kNocRegisters + 0x10000 * noc; }

// One command buffer of the bench's tile, which sends to that same tile.
struct Buffer {
  Generation chip;
  unsigned noc;
  unsigned index;

  uint32_t base() const { return niu_at(noc) + index * (chip == kWormhole ? 0x400 : 0x800); }
  uint32_t command() const { return base() + (chip == kWormhole ? 0x28 : 0x40); }

  // Wormhole writes the translation of these coordinates back.
  void aim(Program& program) const {
    for (const uint32_t end : {kTargetField, kReturnField}) {
      chip == kWormhole ? program.store(base() + end + 4, (18 | 18 << 6) << 4)
                        : program.store(base() + end + 8, 1 | 2 << 6);
    }
  }
  void start(Program& program, uint32_t control, uint32_t from, uint32_t to, uint32_t bytes) const {
    aim(program);
    program.store(base() + kTargetField, from).store(base() + kReturnField, to);
    program.store(base() + kControlField, control)
        .store(base() + kLengthField, bytes)
        .store(command(), 1);
  }
};

// Cores B and NC go round random loops of commands, polls and looks at what has happened so far.
// The host looks too, and now and then stops one of them.
class Senders {
 public:
  Senders(Generation chip, uint32_t seed) : chip_(chip), random_(seed) {}

  void run() {
    Bench bench(description());
    Words data(kBytes / 4);
    std::ranges::generate(data, std::ref(random_));
    bench.write(kData, data).start(CoreId::brisc, sender(0, 0));
    if (pick(2) == 0) bench.start(CoreId::ncrisc, sender(pick(3) == 0 ? 0 : 1, 2));
    for (unsigned visit = pick(6); visit > 0; --visit) {
      bench.let_run(1 + pick(1500));
      if (pick(2) == 0) bench.read(any_register(pick(2)));
      pick(12) == 0 ? bench.stop(CoreId::ncrisc) : bench.advance(0);
      for (unsigned noc = 0; noc < 2; ++noc) bench.read(niu_at(noc), 9);
    }
    CHECK_THAT(bench.run().wait_of("brisc"), Catch::Contains("ebreak"));
    for (unsigned noc = 0; noc < 2; ++noc) bench.read(niu_at(noc) + kCounters, 62);
  }

 private:
  static constexpr uint32_t kBytes = 0x4000;

  uint32_t pick(uint32_t choices) { return random_() % choices; }

  ChipDescription description() {
    ChipDescription chip = one_tile_of(chip_);
    if (pick(3) == 0) return chip;
    chip.riscv.instruction_cache_lines = chip.riscv.small_instruction_cache_lines = 32 << pick(4);
    chip.riscv.loads_in_flight = 1 + pick(4);
    chip.riscv.load_latency_control = 1 + pick(9);
    chip.noc.command_latency = pick(2) * pick(30);
    chip.noc.request_latency = 9 + pick(20);
    return chip;
  }

  uint32_t any_register(unsigned noc) {
    constexpr std::array<uint32_t, 8> kCounted = {1, 2, 2, 4, 12, 14, 16, 32};
    const Buffer buffer{chip_, noc, pick(4)};
    if (pick(3) != 0) return niu_at(noc) + kCounters + 4 * kCounted[pick(kCounted.size())];
    return pick(2) == 0 ? buffer.command() : buffer.base() + 4 * pick(6);
  }

  void add_to_sum(Program& program, uint32_t address) {
    program.load(a1, address).add(a0, a0, a1).slli(a1, a0, 3).add(a0, a0, a1);
  }

  void add_command(Program& program, const Buffer& buffer) {
    const uint32_t bytes = pick(40) == 0 && chip_ == kWormhole ? 8256 : 64 << pick(pick(6) + 1);
    const auto place = [&] { return kData + 64 * pick((kBytes - bytes) / 64); };
    program.poll(buffer.command(), 0, pick(8) == 0);
    buffer.start(program, pick(3) == 0 ? kAcknowledgedWrite : kRead, place(), place(), bytes);
    if (pick(2) == 0) program.nops(pick(9)).poll(buffer.command(), 0);
  }

  Program sender(unsigned noc, unsigned first_buffer) {
    Program program;
    program.li(a5, 8 + pick(20));
    const size_t head = program.words().size();
    for (unsigned count = 3 + pick(8); count > 0; --count) {
      const Buffer buffer{chip_, noc, first_buffer + pick(2)};
      switch (pick(12)) {
        case 0: add_to_sum(program, any_register(noc)); break;
        case 1: add_to_sum(program, buffer.command()); break;
        case 2: add_to_sum(program, kData + 4 * pick(kBytes / 4)); break;
        case 3: program.poll(niu_at(noc) + kAwaited, 0).fence(); break;
        case 4: program.delay(pick(200)); break;
        case 5: pick(2) == 0 ? program.report(a0) : program.mul(a2, a0, a0); break;
        default: add_command(program, buffer);
      }
    }
    program.addi(a5, a5, -1).bne(a5, zero, static_cast<int>(head - program.words().size()));
    return program.report(a0).report_word(map::kWallClockLow);
  }

  Generation chip_;
  std::mt19937 random_;
};

TEST_CASE("Using the NoC's registers ahead of time changes no data and no cycle") {
  const Generation chip = GENERATE(kBlackhole, kWormhole);
  const uint32_t seed = GENERATE(range(0, 150));
  CAPTURE(chip, seed);
  Senders(chip, seed).run();
}

TEST_CASE("A bad command faults in its own cycle, after good ones that were started early") {
  const Buffer buffer{GENERATE(kBlackhole, kWormhole), GENERATE(0U, 1U), 1};
  Program program;
  for (const uint32_t bytes : {64, 64, 0}) {
    buffer.start(program, kRead, kData, kData + 64, bytes);
    program.poll(buffer.command(), 0);
  }
  CHECK_THAT(fault_of(buffer.chip, program), Catch::Contains("a NoC transfer of no bytes"));
}

TEST_CASE("A buffer that is started again too soon is a fault") {
  const Buffer buffer{kBlackhole, 0, 0};
  Program program;
  buffer.start(program, kRead, kData, kData + 64, 64);
  CHECK_THAT(fault_of(kBlackhole, program.sw(t5, t6).nops(8)), Catch::Contains("started again"));
}

// With a command latency, a command that is not accepted at once can still seem prompt.
uint32_t cycle_of_free_buffer(const Buffer& buffer, Program program) {
  ChipDescription chip = one_tile_of(buffer.chip);
  chip.noc.command_latency = 9;
  program.poll(buffer.command(), 0).report_word(map::kWallClockLow);
  return Bench(chip).start(CoreId::trisc0, program).run().reports().at(0);
}

TEST_CASE("A buffer stays busy until its command's last packet is accepted") {
  const Buffer buffer{kWormhole, 0, 0};
  const auto free_at = [&](uint32_t bytes) {
    Program program;
    buffer.start(program, kRead, 0x50000, 0x60000, bytes);
    return cycle_of_free_buffer(buffer, program);
  };
  CHECK(free_at(0x10000) > free_at(64));
}

TEST_CASE("A command waits for the router's credits, however soon they come") {
  const Buffer buffer{GENERATE(kBlackhole, kWormhole), 0, 0};
  const auto free_at = [&](uint32_t bytes, unsigned pause) {
    Program program;
    buffer.start(program, kAcknowledgedWrite, kData, kData + 0x2000, bytes);
    program.poll(buffer.command(), 0).li(a1, 1).li(a2, buffer.command()).nops(pause);
    return cycle_of_free_buffer(buffer, program.sw(a1, a2));
  };
  CHECK(free_at(0x2000, 0) > free_at(64, 0));
  for (unsigned pause = 1; pause < 40; ++pause) CHECK(free_at(0x2000, pause) >= free_at(64, pause));
}

TEST_CASE("A command starts only after the stores to L1 that are before it") {
  const Buffer buffer{GENERATE(kBlackhole, kWormhole), 0, 0};
  const auto answered_at = [&](unsigned stores) {
    Program program;
    buffer.start(program, kRead, kData, kData + 64, 64);
    program.poll(buffer.command(), 0).li(a1, 1).li(a2, buffer.command()).li(a3, kData + 128);
    program.nops(8 - stores);
    for (unsigned store = 0; store < stores; ++store) program.sw(a1, a3, 32 * store);
    program.nops(3).sw(a1, a2).nops(40).poll(niu_at(0) + kAwaited, 0);
    return reports_of(buffer.chip, program.report_word(map::kWallClockLow)).at(0);
  };
  CHECK(answered_at(4) > answered_at(0));
}

TEST_CASE("A core that polls a register sees another's store to it in time") {
  const Buffer buffer{GENERATE(kBlackhole, kWormhole), 0, 0};
  const uint32_t polled =
      GENERATE_COPY(buffer.base() + kLengthField, niu_at(0) + kAwaited, niu_at(0) + kAccepted);
  Program sender = Program().delay(5000).nops(GENERATE(range(0, 8)));
  buffer.start(sender, kRead, kData, kData + 64, 1);
  Bench bench(buffer.chip);
  bench.start(CoreId::trisc0, Program().poll(polled, 1).report_word(map::kWallClockLow));
  CHECK(bench.start(CoreId::brisc, sender.delay(99)).run().reports().at(0) > 5000);
}

}  // namespace
}  // namespace tensim::test
