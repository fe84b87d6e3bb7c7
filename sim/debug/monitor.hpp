// GDB's `monitor` commands. docs/debugging.md lists them.
#pragma once

#include "sim/debug/core_view.hpp"
#include "sim/job/plan.hpp"

namespace tensim::debug {

struct MonitorContext {
  const job::Plan& plan;
  Simulator& simulator;
  CoreView core;  // The selected one.
  uint32_t pc;
  Cycle cycle;
  // These two act on the debugger, and return what to print.
  std::function<std::string()> drain;
  std::function<std::string()> move_watches;
};

// Returns whole lines, also for a command that is wrong.
std::string run_monitor_command(std::string_view command, const MonitorContext& context);

}  // namespace tensim::debug
