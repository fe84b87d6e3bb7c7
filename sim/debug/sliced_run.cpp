#include "sim/debug/sliced_run.hpp"

namespace tensim::debug {

SlicedRun::SlicedRun(Simulator& simulator, std::span<const WordCondition> conditions, Cycle limit,
                     DumpPoints* dumps, Printer* printer)
    : simulator_(simulator),
      conditions_(conditions),
      origin_(simulator.now()),
      limit_(limit),
      dumps_(dumps),
      printer_(printer) {
  if (dumps_ != nullptr) dumps_->start();
}

void SlicedRun::advance(Cycle cycles) {
  const Cycle until =
      std::min({limit_, simulator_.now() + cycles, dumps_ != nullptr ? dumps_->prepare() : kNever});
  try {
    const RunEnd end = simulator_.run_until(conditions_, until);
    if (end != RunEnd::cycle_limit || simulator_.now() >= limit_) end_ = end;
  } catch (const Fault& fault) {
    fault_ = fault;
  }
  if (printer_ != nullptr) printer_->flush(has_ended());
  if (dumps_ != nullptr) dumps_->look();
}

void SlicedRun::reconsider() {
  if (end_ == RunEnd::deadlock) end_.reset();
}

RunEnd SlicedRun::finish() {
  constexpr Cycle kCyclesBetweenFlushes = 20'000;
  while (!has_ended()) advance(kCyclesBetweenFlushes);
  if (dumps_ != nullptr) dumps_->finish();
  if (fault_) throw Fault(*fault_);
  return *end_;
}

}  // namespace tensim::debug
