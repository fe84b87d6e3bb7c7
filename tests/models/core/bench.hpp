#pragma once

#include <map>

#include "sim/engine/simulator.hpp"
#include "tests/models/core/program.hpp"

namespace tensim::test {

using Cycles = std::vector<Cycle>;
inline constexpr Generation kBlackhole = Generation::blackhole;
inline constexpr Generation kWormhole = Generation::wormhole;
inline constexpr uint32_t kNop = tt::NOP();
inline constexpr uint32_t kScratchWord = 6;  // Of the configuration.

// The built-in chip, cut down to one tile.
ChipDescription one_tile_of(Generation chip);

// One tile, simulated under both schedulers at once. Whenever they disagree on time, data, activity
// or waits, a member throws std::logic_error.
class Bench {
 public:
  // start() runs this many instructions before a program.
  static constexpr uint32_t kPreamble = 2;

  explicit Bench(const ChipDescription& chip);
  explicit Bench(Generation chip) : Bench(one_tile_of(chip)) {}

  // The core pauses at the end of the program.
  Bench& start(CoreId core, const Program& program);
  Bench& stop(CoreId core);
  Bench& write(uint32_t address, const Words& words);
  Words read(uint32_t address, uint32_t count = 1);

  // Until nothing more can happen.
  Bench& run();
  Bench& advance(Cycle cycles);
  // Without the comparison, which takes back a core that has run ahead.
  Bench& let_run(Cycle cycles);
  // Returns the cycle in which the word takes the value.
  Cycle run_until(uint32_t address, uint32_t value);
  // Runs until a fault, and describes it. Empty if there is none.
  std::string fault();
  // Advances, and notes when each core and thread issues.
  Bench& trace(Cycle cycles = 150);

  const Cycles& issue_cycles(const std::string& unit) { return issue_cycles_[unit]; }
  // The distances between the last `count` + 1 traced issues.
  Cycles last_gaps(const std::string& unit, size_t count);
  Cycle issued(const std::string& unit);
  Cycle now() const { return fast_.now(); }
  // Of the fast scheduler, from the tape of a steady loop.
  Cycle cycles_played();
  Words reports(CoreId core = CoreId::trisc0);
  // "<what> at <pc>", or nothing for a unit that does not wait.
  std::string wait_of(const std::string& unit);

 private:
  template <typename Query>
  auto agreed(const char* what, Query query);
  void compare();

  GridPoint tile_;
  Simulator fast_;
  Simulator clocked_;
  std::array<uint32_t, kCores> report_counts_{};
  std::map<std::string, Cycles> issue_cycles_;
};

// Each of these runs one program on trisc0.
Words reports_of(Generation chip, const Program& program);
std::string fault_of(Generation chip, const Program& program);
Cycles core_gaps(Generation chip, const Program& program, size_t count = 1);
Cycles thread_gaps(Generation chip, const Program& program, size_t count = 1);

}  // namespace tensim::test
