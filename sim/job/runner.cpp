#include "sim/job/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/isa/memory_map.hpp"
#include "sim/job/reset_addresses.hpp"
#include "sim/job/zones.hpp"

namespace tensim::job {
namespace {

uint32_t masked_word(Simulator& simulator, const WordCondition& condition) {
  return simulator.read_word(condition.tile, condition.address) & condition.mask;
}

// Leaves the tile as it was, but for its reset addresses and the time.
void store_reset_addresses(const Plan& plan, Simulator& simulator) {
  const Bytes program = write_of_words(0, reset_address_program(plan.images), {}).bytes;
  if (program.empty()) return;
  const uint32_t all_held = simulator.read_word(plan.tile, map::kSoftReset);
  simulator.write(plan.tile, 0, program);
  simulator.write_word(plan.tile, map::kSoftReset,
                       all_held & ~map::kSoftResetBit[index_of(CoreId::brisc)]);
  const WordCondition never{plan.tile, 0, 0};  // So the run lasts until brisc idles.
  simulator.run_until({&never, 1}, kNever);
  simulator.write_word(plan.tile, map::kSoftReset, all_held);
  simulator.write(plan.tile, 0, Bytes(program.size()));
}

void start(const Plan& plan, Simulator& simulator) {
  for (const MemoryWrite& write : plan.writes) {
    try {
      simulator.write(plan.tile, write.address, write.bytes);
    } catch (const Fault& fault) {
      if (fault.kind == Fault::Kind::undefined) write.origin.fail(fault.what());
      throw Fault(fault.kind, fmt::format("{}, from {}:{}", fault.what(), write.origin.file,
                                          write.origin.line));
    }
  }
  const auto holds = [&simulator](const DoneWord& word) {
    return masked_word(simulator, word.condition) == word.condition.value;
  };
  if (std::all_of(plan.done.begin(), plan.done.end(), holds)) {
    plan.done[0].origin.fail("'done' already holds before the cores start, so nothing would run");
  }
  uint32_t in_reset = simulator.read_word(plan.tile, map::kSoftReset);
  for (const CoreId core : plan.released_cores) in_reset &= ~map::kSoftResetBit[index_of(core)];
  simulator.write_word(plan.tile, map::kSoftReset, in_reset);
}

bool at_ebreak(const Plan& plan, Simulator& simulator, const Wait& wait) {
  constexpr uint32_t kEbreak = 0x00100073;
  return wait.halted && wait.site.pc < plan.chip.l1_bytes &&
         simulator.read_word(plan.tile, wait.site.pc) == kEbreak;
}

Finding explain_hang(const Plan& plan, Simulator& simulator, RunEnd end) {
  std::vector<std::string> missing;
  std::array<bool, kCores> awaited{};
  for (const auto& [condition, name, core, origin] : plan.done) {
    const uint32_t value = masked_word(simulator, condition);
    if (value == condition.value) continue;
    missing.push_back(fmt::format("{} is {:#x}, not {:#x}", name, value, condition.value));
    if (core) awaited[index_of(*core)] = true;
  }

  std::vector<Wait> waits;
  for (Wait wait : simulator.waits(plan.tile)) {
    if (at_ebreak(plan, simulator, wait)) {
      wait.what = "failed an assertion: it is paused at ebreak";
    } else if (wait.halted && !awaited[index_of(wait.site.core)]) {
      continue;
    }
    waits.push_back(wait);
  }
  Finding finding = hang_finding(waits);
  finding.message = fmt::format(
      "{} ({})", end == RunEnd::deadlock ? "deadlock" : "the run reached the limit of --max-cycles",
      fmt::join(missing, "; "));
  return finding;
}

void check_buffers(const Plan& plan, Simulator& simulator, Outcome& outcome) {
  for (const Buffer& buffer : plan.buffers) {
    Bytes& bytes = outcome.buffers.emplace_back(buffer.initial.size());
    simulator.read(plan.tile, buffer.address, bytes);
    if (!buffer.expected) continue;
    if (auto mismatch = compare(*buffer.spec.format, buffer.layout, bytes, *buffer.expected,
                                buffer.spec.tolerance)) {
      mismatch->buffer = buffer.spec.name;
      outcome.report.mismatches.push_back(*mismatch);
      outcome.exit_status = kExitWrongResult;
    }
  }
}

TileProfile profile_of(const Plan& plan, Simulator& simulator,
                       const std::vector<UnitActivity>& before_start) {
  TileProfile profile{plan.tile, simulator.activity(plan.tile)};
  for (size_t i = 0; i < before_start.size(); ++i) {
    profile.units[i].busy_cycles -= before_start[i].busy_cycles;
  }
  for (const CoreImage& image : plan.images.cores) {
    add_zones(image, plan.chip.l1_bytes, simulator, profile);
  }
  return profile;
}

}  // namespace

Outcome run(const Plan& plan, const RunOptions& options) {
  std::vector<WordCondition> conditions(plan.done.size());
  std::transform(plan.done.begin(), plan.done.end(), conditions.begin(),
                 [](const DoneWord& word) { return word.condition; });

  Simulator simulator(plan.chip, options.scheduler);
  if (plan.chip.generation == Generation::wormhole) store_reset_addresses(plan, simulator);
  const Cycle started_at = simulator.now();
  const std::vector<UnitActivity> before_start = simulator.activity(plan.tile);
  Outcome outcome;
  try {
    start(plan, simulator);
    const RunEnd end = simulator.run_until(conditions, started_at + options.max_cycles);
    if (end == RunEnd::done) {
      check_buffers(plan, simulator, outcome);
    } else {
      outcome.report.findings.push_back(explain_hang(plan, simulator, end));
      outcome.exit_status = kExitHang;
    }
  } catch (const Fault& fault) {
    outcome.report.findings.push_back(finding_of(fault));
    outcome.exit_status = exit_status_of(fault);
  }

  outcome.report.cycles = simulator.now() - started_at;
  outcome.report.tiles.push_back(profile_of(plan, simulator, before_start));
  for (Finding& finding : outcome.report.findings) {
    for (Access& access : finding.accesses) {
      access.site.cycle -= started_at;
      access.source = source_of(plan.images, access.site, plan.library_root);
    }
  }
  return outcome;
}

}  // namespace tensim::job
