// A run that can be taken a piece at a time, and ends as it would have in one piece.
#pragma once

#include "models/common/fault.hpp"
#include "sim/debug/dump_points.hpp"
#include "sim/debug/printer.hpp"

namespace tensim::debug {

class SlicedRun {
 public:
  // The cores have just been released. `dumps` and `printer` may be null.
  SlicedRun(Simulator& simulator, std::span<const WordCondition> conditions, Cycle limit,
            DumpPoints* dumps, Printer* printer);

  // As the report counts them.
  Cycle cycle_of(Cycle simulated) const { return simulated - std::min(simulated, origin_); }
  Cycle cycle() const { return cycle_of(simulator_.now()); }
  bool has_ended() const { return end_ || fault_; }
  const std::optional<RunEnd>& end() const { return end_; }
  const std::optional<Fault>& fault() const { return fault_; }

  // By at most this many cycles.
  void advance(Cycle cycles);
  // Somebody has changed the state, which may have undone a deadlock.
  void reconsider();
  // Runs to the end. Throws Fault, as Simulator::run_until does.
  RunEnd finish();

 private:
  Simulator& simulator_;
  std::span<const WordCondition> conditions_;
  Cycle origin_;
  Cycle limit_;
  DumpPoints* dumps_;
  Printer* printer_;
  std::optional<RunEnd> end_;
  std::optional<Fault> fault_;
};

}  // namespace tensim::debug
