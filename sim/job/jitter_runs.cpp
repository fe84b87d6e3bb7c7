#include "sim/job/jitter_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/buffer_access.hpp"

namespace tensim::job {
namespace {

struct Output {
  const Buffer* buffer;
  GridPoint place;
  BufferContents contents;
};

// Those that the job checks or saves, since scratch may differ; or else all.
std::vector<Output> outputs_of(const Plan& plan, Simulator& simulator) {
  const auto matters = [](const Buffer& buffer) { return buffer.expected || buffer.spec.save; };
  const bool take_all = std::ranges::none_of(plan.buffers, matters);
  std::vector<Output> outputs;
  for (const Buffer& buffer : plan.buffers) {
    if (!take_all && !matters(buffer)) continue;
    for (const GridPoint place : buffer.places)
      outputs.push_back({&buffer, place, {read_buffer(buffer, place, simulator), {}}});
  }
  return outputs;
}

// Makes `varied` tell how its run differs from the steady one. Returns false if it does not.
bool differs(const Outcome& steady, const std::vector<Output>& outputs, const Plan& plan,
             Simulator& simulator, Outcome& varied) {
  if (!steady.finished || !varied.finished) return steady.finished != varied.finished;
  std::vector<Mismatch> changes;
  for (const Output& output : outputs) {
    if (auto change = check_buffer(plan, *output.buffer, output.place, output.contents, {},
                                   simulator, varied))
      changes.push_back(std::move(*change));
  }
  varied.report.mismatches = changes;
  return !changes.empty() || varied.exit_status != steady.exit_status;
}

}  // namespace

void run_with_jitter(const Plan& plan, const RunOptions& options, uint64_t runs,
                     const explain::Suppressions& suppressions, Simulator& simulator,
                     Outcome& outcome) {
  const std::vector<Output> outputs = outputs_of(plan, simulator);
  JitterRuns result{options.jitter_seed.value_or(1), runs};
  SimulatorOptions jittered = options;
  for (uint64_t seed = result.first_seed; seed - result.first_seed < runs; ++seed) {
    jittered.jitter_seed = seed;
    Simulator other(plan.chip, jittered);
    Outcome varied = run(plan, other, options.max_cycles, suppressions);
    if (!differs(outcome, outputs, plan, other, varied)) continue;
    result.differing_seeds.push_back(seed);
    if (result.differing_seeds.size() > 1) continue;
    result.findings = std::move(varied.report.findings);
    result.changes = std::move(varied.report.mismatches);
  }
  outcome.report.jitter_runs = std::move(result);
  outcome.exit_status = exit_status_of(outcome.report);
}

}  // namespace tensim::job
