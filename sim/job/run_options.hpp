// The flags of `tensim run`, which the C ABI takes from TENSIM_OPTIONS.
#pragma once

#include <filesystem>
#include <string>

#include "sim/engine/chip_settings.hpp"
#include "sim/engine/simulator.hpp"
#include "sim/job/view_options.hpp"

namespace CLI {
class App;
}

namespace tensim {

struct RunOptions : SimulatorOptions {
  std::filesystem::path report;        // Empty for none.
  std::filesystem::path suppressions;  // Likewise.
  Cycle max_cycles = 100'000'000;
  bool stalls = false;  // Account for every cycle.
  std::vector<ChipSetting> settings;
  ViewOptions views;
};

// Parsing `command` then fills `options`, which holds the defaults until then.
void add_run_options(CLI::App& command, RunOptions& options);

// A line for the user if other flags keep --threads from working; otherwise empty.
std::string note_on_threads(const RunOptions& options);

// Flags are separated by spaces, and values may be quoted. Throws InputError.
RunOptions parse_run_options(const std::string& flags);

}  // namespace tensim
