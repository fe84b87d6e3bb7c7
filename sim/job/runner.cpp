#include "sim/job/runner.hpp"

#include <algorithm>
#include <utility>

#include "sim/engine/progress.hpp"
#include "sim/job/boot.hpp"
#include "sim/job/buffer_access.hpp"
#include "sim/job/hang.hpp"
#include "sim/job/zones.hpp"
#include "sim/trace/recorder.hpp"

namespace tensim::job {
namespace {

void complete(Access& access, SourceLocator& locator, Cycle started_at) {
  locator.locate(access);
  access.site.cycle -= std::min(started_at, access.site.cycle);
}

void check_buffers(const Plan& plan, Simulator& simulator, Outcome& outcome) {
  for (const Buffer& buffer : plan.buffers) {
    if (!buffer.expected) continue;
    for (const GridPoint place : buffer.places) {
      if (auto mismatch = check_buffer(plan, buffer, place, *buffer.expected, buffer.spec.tolerance,
                                       simulator, outcome))
        outcome.report.mismatches.push_back(std::move(*mismatch));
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

SourceLocator locator_for(const Plan& plan, Simulator& simulator) {
  return {simulator, [&plan](const Site& site) -> const ElfFile* {
            const TilePlan* tile = plan.find(site.tile);
            const CoreImage* image = tile == nullptr ? nullptr : tile->images.find(site.core);
            return image == nullptr ? nullptr : image->elf.get();
          }};
}

std::optional<Mismatch> check_buffer(const Plan& plan, const Buffer& buffer, GridPoint place,
                                     const BufferContents& expected,
                                     const std::optional<Tolerance>& tolerance,
                                     Simulator& simulator, const Outcome& outcome) {
  std::optional<Mismatch> mismatch =
      compare(*buffer.spec.format, buffer.layout, read_buffer(buffer, place, simulator), expected,
              tolerance);
  if (!mismatch) return std::nullopt;
  const uint64_t address = locate_mismatch(buffer, place, *mismatch);
  mismatch->writers = simulator.writers(mismatch->place, address);
  SourceLocator locator = locator_for(plan, simulator);
  for (const char* role = "it was last written here"; Access & writer : mismatch->writers) {
    writer.role = std::exchange(role, "which copied what was written here");
    complete(writer, locator, outcome.started_at);
  }
  return mismatch;
}

Outcome run(const Plan& plan, Simulator& simulator, Cycle max_cycles,
            const explain::Suppressions& suppressions, trace::Recorder* recorder,
            const Driver& driver) {
  std::vector<WordCondition> conditions(plan.done.size());
  std::ranges::transform(plan.done, conditions.begin(), &DoneWord::condition);

  if (recorder != nullptr) recorder->start_loading();
  store_reset_addresses(plan, simulator);
  Outcome outcome;
  outcome.started_at = simulator.now();
  const std::vector<TileProfile> at_start = activity_so_far(plan, simulator);
  SourceLocator locator = locator_for(plan, simulator);
  if (recorder != nullptr)
    recorder->start_program([&locator](const Site& site) { return locator.user_line(site); });
  std::vector<Finding> ending;
  try {
    start_cores(plan, simulator);
    const Cycle limit = outcome.started_at + max_cycles;
    const RunEnd end = driver ? driver(conditions, limit) : simulator.run_until(conditions, limit);
    erase_progress();
    outcome.finished = end == RunEnd::done;
    if (outcome.finished) {
      check_buffers(plan, simulator, outcome);
    } else {
      ending.push_back(explain_hang(plan, simulator, end));
    }
  } catch (const Fault& fault) {
    ending.push_back(finding_of(fault));
  }

  Report& report = outcome.report;
  report.cycles = simulator.now() - outcome.started_at;
  report.tiles = profiles_since(at_start, plan, simulator);
  report.findings = simulator.findings();
  if (recorder != nullptr) report.stalls = recorder->end_program();
  for (std::vector<Finding>* findings : {&report.findings, &ending}) {
    for (Finding& finding : *findings) {
      for (Access& access : finding.accesses) complete(access, locator, outcome.started_at);
    }
  }
  report.suppressions = suppressions.apply(report.findings);
  report.findings.insert(report.findings.end(), ending.begin(), ending.end());
  outcome.exit_status = exit_status_of(report);
  return outcome;
}

}  // namespace tensim::job
