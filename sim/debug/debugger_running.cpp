// The part of Debugger that moves the chip and decides where to stop.
#include <fmt/format.h>

#include "sim/debug/debugger.hpp"
#include "sim/explain/finding_text.hpp"
#include "sim/job/hang.hpp"
#include "sim/job/runner.hpp"

namespace tensim::debug {
namespace {

using gdb::Motion;
using gdb::Stop;
using gdb::ThreadId;

constexpr size_t kMaxHeldSteps = 1 << 19;  // Of all cores together.

bool is_held(const Motion& motion) { return motion.kind == Motion::Kind::held; }
bool runs(const Motion& motion) { return motion.kind == Motion::Kind::runs; }

}  // namespace

bool Debugger::has_breakpoint(ThreadId thread) {
  const std::optional<CoreRegisters> registers = cores_[thread].registers();
  if (!registers) return false;
  const gdb::ProcessId process = inventory_.threads[thread].process;
  return breakpoints_.contains({gdb::Point::Kind::breakpoint, process, registers->pc}) ||
         breakpoints_.contains({gdb::Point::Kind::hardware_breakpoint, process, registers->pc});
}

Stop Debugger::resume(std::span<const Motion> motions,
                      const std::function<bool()>& is_interrupted) {
  const bool all_run = std::ranges::all_of(motions, runs);
  // GDB takes its points out while it steps past one, but not when everything runs.
  if (all_run) std::erase_if(watches_, [](const auto& entry) { return !entry.second.is_inserted; });
  const bool follows = !all_run || !breakpoints_.empty() || !watches_.empty();
  const auto mover =
      static_cast<ThreadId>(std::ranges::find_if_not(motions, is_held) - motions.begin());
  const Cycle cycles_between_asking = (follows ? 4096 : 65536) / cores_.size() + 1;

  std::optional<Stop> stop;
  for (ThreadId thread = 0; thread < cores_.size() && !stop; ++thread) {
    if (runs(motions[thread]) && has_breakpoint(thread)) stop = {Stop::Reason::trap, thread};
  }
  if (!stop) stop = replay(motions);
  for (Cycle ask_at = simulator_.now() + cycles_between_asking; !stop;) {
    if (run_.has_ended()) {
      stop = ending(motions, mover);
    } else if (simulator_.now() >= ask_at) {
      ask_at = simulator_.now() + cycles_between_asking;
      if (is_interrupted()) stop = {Stop::Reason::interrupt, mover};
    } else if (follows) {
      follow_one_cycle();
      stop = replay(motions);
    } else {
      run_.advance(ask_at - simulator_.now());
    }
  }
  stop->message.insert(0, std::exchange(remarks_, ""));
  return *stop;
}

// Takes the steps of the threads that move, in the order of time, until one has to stop.
std::optional<Stop> Debugger::replay(std::span<const Motion> motions) {
  std::optional<Stop> stop;
  while (!stop) {
    Cycle cycle = kNever;
    for (ThreadId thread = 0; thread < cores_.size(); ++thread) {
      if (!is_held(motions[thread]) && !cores_[thread].steps.empty())
        cycle = std::min(cycle, cores_[thread].steps.front().cycle);
    }
    if (cycle == kNever) break;
    for (ThreadId thread = 0; thread < cores_.size(); ++thread) {
      if (is_held(motions[thread])) continue;
      std::optional<Stop> own = replay_cycle(thread, motions[thread], cycle, !stop);
      if (!stop) stop = std::move(own);
    }
  }
  return stop;
}

// One stop is reported at a time. A thread that may not stop stays where it will next time.
std::optional<Stop> Debugger::replay_cycle(ThreadId thread, const Motion& motion, Cycle cycle,
                                           bool may_stop) {
  std::deque<Step>& steps = cores_[thread].steps;
  while (!steps.empty() && steps.front().cycle == cycle) {
    Step& step = steps.front();
    const std::optional<gdb::Point> hit =
        step.reported ? std::nullopt : watchpoint_hit(thread, step.use);
    if (!may_stop && (hit || !runs(motion))) break;
    // On RISC-V, GDB expects to stop before the access, and then steps past it.
    if (hit) {
      step.reported = true;
      return Stop{Stop::Reason::trap, thread, hit, step.other_user};
    }
    const bool counts = step.other_user.empty() || step.reported;
    steps.pop_front();
    if (!counts) continue;
    const uint32_t pc = runs(motion) ? 0 : read_register(thread, gdb::kPc);
    if ((!runs(motion) && (pc < motion.begin || pc >= motion.end)) || has_breakpoint(thread))
      return Stop{Stop::Reason::trap, thread};
  }
  return std::nullopt;
}

void Debugger::follow_one_cycle() {
  for (CoreHistory& core : cores_) core.before_cycle();
  start_watching();
  run_.advance(1);
  size_t held_steps = 0;
  for (CoreHistory& core : cores_) {
    core.after_cycle();
    held_steps += core.steps.size();
  }
  note_uses_by_others();
  if (held_steps <= kMaxHeldSteps) return;
  for (CoreHistory& core : cores_) {
    while (!core.steps.empty() && core.steps.front().cycle + 1 < simulator_.now())
      core.steps.pop_front();
  }
  constexpr std::string_view kSkipped =
      "tensim: the held cores fell too far behind, and have skipped ahead past any breakpoints\n";
  if (!remarks_.ends_with(kSkipped)) remarks_ += kSkipped;
}

// A run that goes wrong stops once, and ends when it is resumed again.
Stop Debugger::ending(std::span<const Motion> motions, ThreadId mover) {
  if (run_.end() == RunEnd::done || std::exchange(has_told_of_end_, true))
    return {Stop::Reason::finished, mover};
  const std::optional<Fault>& fault = run_.fault();
  Finding finding = fault ? finding_of(*fault) : job::explain_hang(plan_, simulator_, *run_.end());
  job::SourceLocator locator = job::locator_for(plan_, simulator_);
  for (Access& access : finding.accesses) {
    locator.locate(access);
    access.site.cycle = run_.cycle_of(access.site.cycle);
  }
  Stop stop{fault                            ? Stop::Reason::fault
            : run_.end() == RunEnd::deadlock ? Stop::Reason::deadlock
                                             : Stop::Reason::cycle_limit,
            mover,
            {},
            explain::text_of(finding)};
  for (ThreadId thread = 0; thread < cores_.size() && !finding.accesses.empty(); ++thread) {
    const Site& culprit = finding.accesses[0].site;
    if (!is_held(motions[thread]) && place_of(thread) == culprit.tile &&
        cores_[thread].view().id == culprit.core)
      stop.thread = thread;
  }
  return stop;
}

std::string Debugger::drain(ThreadId thread) {
  constexpr Cycle kMostCycles = 100'000;
  CoreHistory& core = cores_[thread];
  if (!is_trisc(core.view().id)) return core.view().name() + " has no Tensix thread\n";
  const Backlog::Mark mark = core.pushed();
  const Cycle start = simulator_.now();
  const auto has_finished = [&] {
    return tiles_.at(place_of(thread)).has_finished(core.view(), mark, simulator_.now());
  };
  while (!has_finished() && !run_.has_ended() && simulator_.now() - start < kMostCycles)
    follow_one_cycle();
  return std::exchange(remarks_, "") +
         fmt::format("cycle {}: thread{} {} what {} has pushed\n", run_.cycle(),
                     thread_of(core.view().id),
                     has_finished() ? "has finished" : "has not finished", core.view().name());
}

}  // namespace tensim::debug
