#include "tests/models/core/bench.hpp"

#include <fmt/format.h>

#include "models/chip/chip.hpp"
#include "sim/engine/chip_loader.hpp"

namespace tensim::test {
namespace {

constexpr Cycle kLongestRun = 200'000;
constexpr uint32_t kNeverWritten = 0x40000;
constexpr uint32_t kComparedWords = (kReports - kData + kCores * kReportBytesPerCore) / 4;

}  // namespace

ChipDescription one_tile_of(Generation chip) {
  static const std::array kChips = {*built_in_chip("blackhole"), *built_in_chip("wormhole")};
  ChipDescription description = kChips[chip == kWormhole ? 1 : 0];
  description.tensix_columns.resize(1);
  description.tensix_rows.resize(1);
  // The documented latencies are those with a warm instruction cache.
  description.riscv.instruction_cache_lines = description.riscv.small_instruction_cache_lines = 0;
  return description;
}

Bench::Bench(const ChipDescription& chip)
    : tile_{chip.tensix_columns[0], chip.tensix_rows[0]},
      fast_(chip, SchedulerKind::fast),
      clocked_(chip, SchedulerKind::clocked) {
  // No test but one wants to wait for local RAM to be cleared.
  if (chip.generation == kBlackhole) write(map::kKeepAcrossReset, {0x155});
}

template <typename Query>
auto Bench::agreed(const char* what, Query query) {
  auto answer = query(fast_);
  if (answer != query(clocked_)) {
    throw std::logic_error(fmt::format("the schedulers disagree on {} at cycle {} (clocked: {})",
                                       what, fast_.now(), clocked_.now()));
  }
  return answer;
}

void Bench::compare() {
  agreed("the time", [](Simulator& simulator) { return simulator.now(); });
  agreed("activity", [this](Simulator& simulator) { return simulator.activity(tile_); });
  read(kData, kComparedWords);
}

Bench& Bench::start(CoreId core, const Program& program) {
  const unsigned index = index_of(core);
  Program whole;
  whole.li(Program::kReportBase, kReports + index * kReportBytesPerCore);
  for (const uint32_t word : program.words()) whole.raw(word);
  report_counts_[index] = program.reports();
  write(map::kDefaultResetPc[index], whole.ebreak().words());
  return write(map::kSoftReset, {read(map::kSoftReset)[0] & ~map::kSoftResetBit[index]});
}

Bench& Bench::stop(CoreId core) {
  return write(map::kSoftReset, {read(map::kSoftReset)[0] | map::kSoftResetBit[index_of(core)]});
}

Bench& Bench::write(uint32_t address, const Words& words) {
  for (Simulator* simulator : {&fast_, &clocked_}) {
    simulator->write(tile_, address, bytes_of(words[0], 4 * words.size()));
  }
  return *this;
}

Words Bench::read(uint32_t address, uint32_t count) {
  return agreed("data", [&](Simulator& simulator) {
    Words words(count);
    simulator.read(tile_, address, {reinterpret_cast<uint8_t*>(words.data()), 4 * words.size()});
    return words;
  });
}

Bench& Bench::run() {
  const WordCondition never{tile_, kNeverWritten, 1};
  const RunEnd end = agreed("the end of the run", [&](Simulator& simulator) {
    return simulator.run_until({&never, 1}, simulator.now() + kLongestRun);
  });
  if (end != RunEnd::deadlock) throw std::logic_error("the tile never came to rest");
  compare();
  return *this;
}

Bench& Bench::let_run(Cycle cycles) {
  fast_.advance(cycles);
  clocked_.advance(cycles);
  return *this;
}

Bench& Bench::advance(Cycle cycles) {
  let_run(cycles).compare();
  return *this;
}

Cycle Bench::run_until(uint32_t address, uint32_t value) {
  const WordCondition condition{tile_, address, value};
  const RunEnd end = agreed("the end of the run", [&](Simulator& simulator) {
    return simulator.run_until({&condition, 1}, simulator.now() + kLongestRun);
  });
  if (end != RunEnd::done) throw std::logic_error("the word never took its value");
  compare();
  return fast_.now() - 1;
}

std::string Bench::fault() {
  return agreed("the fault", [](Simulator& simulator) {
    try {
      simulator.advance(1000);
    } catch (const Fault& fault) {
      return fault.describe();
    }
    return std::string();
  });
}

Bench& Bench::trace(Cycle cycles) {
  for (; cycles > 0; --cycles) {
    fast_.advance(1);
    for (const UnitActivity& unit : fast_.activity(tile_)) {
      issue_cycles_[unit.unit].resize(unit.busy_cycles, fast_.now() - 1);
    }
  }
  clocked_.advance(fast_.now() - clocked_.now());
  compare();
  return *this;
}

Cycles Bench::last_gaps(const std::string& unit, size_t count) {
  const Cycles& cycles = issue_cycles_[unit];
  Cycles gaps;
  for (size_t i = std::max(cycles.size(), count + 1) - count; i < cycles.size(); ++i) {
    gaps.push_back(cycles[i] - cycles[i - 1]);
  }
  return gaps;
}

Cycle Bench::issued(const std::string& unit) {
  for (const UnitActivity& activity : fast_.activity(tile_)) {
    if (activity.unit == unit) return activity.busy_cycles;
  }
  throw std::logic_error("no unit is called " + unit);
}

Cycle Bench::cycles_played() { return fast_.chip().tile(tile_).steady_loop().cycles_played(); }

Words Bench::reports(CoreId core) {
  return read(kReports + index_of(core) * kReportBytesPerCore, report_counts_[index_of(core)]);
}

std::string Bench::wait_of(const std::string& unit) {
  return agreed("a wait", [&](Simulator& simulator) {
    for (const Wait& wait : simulator.waits(tile_)) {
      if (wait.who == unit) return fmt::format("{} at {:#x}", wait.what, wait.site.pc);
    }
    return std::string();
  });
}

Words reports_of(Generation chip, const Program& program) {
  return Bench(chip).start(CoreId::trisc0, program).run().reports();
}

std::string fault_of(Generation chip, const Program& program) {
  return Bench(chip).start(CoreId::trisc0, program).fault();
}

Cycles core_gaps(Generation chip, const Program& program, size_t count) {
  return Bench(chip).start(CoreId::trisc0, program).trace().last_gaps("trisc0", count);
}

Cycles thread_gaps(Generation chip, const Program& program, size_t count) {
  return Bench(chip).start(CoreId::trisc0, program).trace().last_gaps("thread0", count);
}

}  // namespace tensim::test
