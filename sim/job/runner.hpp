// Simulates a plan and judges the outcome.
#pragma once

#include "sim/explain/suppressions.hpp"
#include "sim/job/plan.hpp"
#include "sim/job/report.hpp"
#include "sim/job/run_options.hpp"
#include "sim/job/source_locator.hpp"

namespace tensim::trace {
class Recorder;
}

namespace tensim::job {

struct Outcome {
  int exit_status = kExitPassed;
  Report report;
  bool finished = false;  // It neither hung nor faulted.
  Cycle started_at = 0;   // The simulator's cycle that the report counts from.
};

// Stands in for Simulator::run_until, once the cores have been released.
using Driver = std::function<RunEnd(std::span<const WordCondition> conditions, Cycle limit)>;

// Takes a new simulator of the plan's chip, and leaves it as the run ended. Writes no file but the
// recorder's. Throws InputError if a tile refuses a write, or the job is done at the start.
Outcome run(const Plan& plan, Simulator& simulator, Cycle max_cycles,
            const explain::Suppressions& suppressions = {}, trace::Recorder* recorder = nullptr,
            const Driver& driver = {});

SourceLocator locator_for(const Plan& plan, Simulator& simulator);

// Compares what a run left at one of a buffer's places, and traces the first wrong value.
std::optional<Mismatch> check_buffer(const Plan& plan, const Buffer& buffer, GridPoint place,
                                     const BufferContents& expected,
                                     const std::optional<Tolerance>& tolerance,
                                     Simulator& simulator, const Outcome& outcome);

}  // namespace tensim::job
