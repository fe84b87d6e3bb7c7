#include "sim/job/runner.hpp"

#include <algorithm>

#include "sim/job/boot.hpp"
#include "sim/job/buffer_access.hpp"
#include "sim/job/hang.hpp"
#include "sim/job/source_locator.hpp"
#include "sim/job/zones.hpp"

namespace tensim::job {
namespace {

void check_buffers(const Plan& plan, Simulator& simulator, Outcome& outcome) {
  for (const Buffer& buffer : plan.buffers) {
    if (!buffer.expected) continue;
    for (const GridPoint place : buffer.places) {
      std::optional<Mismatch> mismatch =
          compare(*buffer.spec.format, buffer.layout, read_buffer(buffer, place, simulator),
                  *buffer.expected, buffer.spec.tolerance);
      if (!mismatch) continue;
      locate_mismatch(buffer, place, *mismatch);
      outcome.report.mismatches.push_back(*mismatch);
    }
  }
}

std::vector<TileProfile> activity_so_far(const Plan& plan, Simulator& simulator) {
  std::vector<TileProfile> profiles;
  for (const TilePlan& tile : plan.tiles) {
    if (tile.has_kernel()) profiles.push_back({tile.place, simulator.activity(tile.place)});
  }
  return profiles;
}

std::vector<TileProfile> profiles_since(const std::vector<TileProfile>& start, const Plan& plan,
                                        Simulator& simulator) {
  std::vector<TileProfile> profiles = activity_so_far(plan, simulator);
  for (size_t i = 0; i < profiles.size(); ++i) {
    TileProfile& profile = profiles[i];
    for (size_t unit = 0; unit < profile.units.size(); ++unit) {
      profile.units[unit].busy_cycles -= start[i].units[unit].busy_cycles;
    }
    for (const CoreImage& image : plan.find(profile.tile)->images.cores) {
      add_zones(image, plan.chip.l1_bytes, simulator, profile);
    }
  }
  return profiles;
}

}  // namespace

Outcome run(const Plan& plan, Simulator& simulator, Cycle max_cycles) {
  std::vector<WordCondition> conditions(plan.done.size());
  std::ranges::transform(plan.done, conditions.begin(), &DoneWord::condition);

  store_reset_addresses(plan, simulator);
  const Cycle started_at = simulator.now();
  const std::vector<TileProfile> at_start = activity_so_far(plan, simulator);
  Outcome outcome;
  try {
    start_cores(plan, simulator);
    const RunEnd end = simulator.run_until(conditions, started_at + max_cycles);
    if (end == RunEnd::done) {
      check_buffers(plan, simulator, outcome);
    } else {
      outcome.report.findings.push_back(explain_hang(plan, simulator, end));
    }
  } catch (const Fault& fault) {
    outcome.report.findings.push_back(finding_of(fault));
  }
  const std::vector<Finding> races = simulator.findings();
  outcome.report.findings.insert(outcome.report.findings.begin(), races.begin(), races.end());
  outcome.exit_status = exit_status_of(outcome.report);

  outcome.report.cycles = simulator.now() - started_at;
  outcome.report.tiles = profiles_since(at_start, plan, simulator);
  locate_sources(plan, outcome.report.findings);
  for (Finding& finding : outcome.report.findings) {
    for (Access& access : finding.accesses)
      access.site.cycle -= std::min(started_at, access.site.cycle);
  }
  return outcome;
}

}  // namespace tensim::job
