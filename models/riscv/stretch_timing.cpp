#include "models/riscv/stretch_timing.hpp"

#include "models/riscv/scoreboard.hpp"

namespace tensim::riscv {
namespace {

void issue_load(Scoreboard& scoreboard, unsigned rd, Route route, Cycle ready,
                const RiscvParameters& parameters) {
  if (route == Route::local_ram)
    return scoreboard.issue(rd, ready + parameters.load_latency_local, ready + 1);
  const Cycle at = later_of(ready, scoreboard.load_slot_at());
  scoreboard.issue(rd,
                   route == Route::noc
                       ? scoreboard.book_load(at, parameters.load_latency_control)
                       : scoreboard.book_l1_load(route == Route::data_cache, at, parameters),
                   at + 1);
}

}  // namespace

TimingCache::Timing StretchTimer::time(const Stretch& stretch, const BriefDelays& met) const {
  Scoreboard scoreboard(parameters);
  scoreboard.resume(met, 0);
  for (unsigned index = stretch.first; index < stretch.end; ++index) {
    const Decoded& instruction = words.decoded(load_as<uint32_t>(stretch.block + 4 * index), chip);
    const Route route = stretch.routes.of(index);
    const Cycle at = scoreboard.issue_cycle(instruction);
    const auto issue = [&](Cycle result_at, Cycle stage_free_at) {
      scoreboard.issue(instruction.rd, result_at, stage_free_at);
    };
    if (instruction.kind == Kind::load) {
      issue_load(scoreboard, instruction.rd, route, at, parameters);
    } else if (instruction.op == Op::fence) {
      const Cycle retired = scoreboard.serialised_at(at, parameters);
      issue(retired, retired);
    } else if (instruction.kind != Kind::multiply_divide) {
      issue(at + 1, at + 1 + (route == Route::mispredicted ? parameters.mispredict_bubble : 0));
    } else if (instruction.op <= Op::mulhu) {
      issue(at + parameters.multiply_latency, at + parameters.multiply_cycles);
    } else {
      issue(at + stretch.routes.bits, at + stretch.routes.bits);
    }
  }
  return {scoreboard.brief_delays(), scoreboard.stage_free_at()};
}

}  // namespace tensim::riscv
