// A job's prints, which never cost it a cycle: the run that counts has the code without them.
//
// Where the compiler gives the same code with them, they are followed in that run. Otherwise the
// code with them is run once before, for its lines alone.
#pragma once

#include "sim/debug/printer.hpp"
#include "sim/job/runner.hpp"

namespace tensim::debug {

// Its members throw InputError.
class JobPrints {
 public:
  // `simulator` is to run `plan`, which is the job's.
  JobPrints(const job::Job& job, const job::ChosenChip& chip, const job::Plan& plan,
            Simulator& simulator, const SimulatorOptions& options, Cycle max_cycles);

  bool follows_the_run() const { return printer_.has_value(); }
  // Call it as the cores start. Null unless it follows the run.
  Printer* start();
  // Tells the user if the lines came from a run that went differently.
  void compare_with(const job::Outcome& outcome) const;

 private:
  void load_sites(Printer& printer) const;
  void rehearse(const SimulatorOptions& options, Cycle max_cycles);

  std::optional<job::Plan> printing_;
  std::optional<Printer> printer_;
  std::string changed_cores_;
  std::optional<job::Outcome> rehearsal_;
};

}  // namespace tensim::debug
