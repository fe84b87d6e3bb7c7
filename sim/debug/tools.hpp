// The debugger, dumps and prints of one `tensim run`.
#pragma once

#include "sim/job/runner.hpp"

namespace tensim::debug {

struct Options {
  std::optional<std::string> gdb_port;
  std::optional<std::string> dump;
  std::vector<std::string> dump_at;
};

// Make it before the simulator's first access. Its members throw InputError.
class Tools {
 public:
  Tools(const Options& options, const job::Job& job, const job::ChosenChip& chip,
        const job::Plan& plan, Simulator& simulator, const SimulatorOptions& simulating,
        Cycle max_cycles);
  ~Tools();

  // For job::run. Empty if there is nothing to do before the end.
  job::Driver driver();
  void finish(const job::Outcome& outcome);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tensim::debug
