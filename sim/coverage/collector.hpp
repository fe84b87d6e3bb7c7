// Counts what a run's Tensix tiles do. It changes no data and no timing.
#pragma once

#include <memory>

#include "models/observe/observer.hpp"
#include "sim/coverage/coverage.hpp"

namespace tensim {
struct ChipDescription;
}

namespace tensim::coverage {

class Collector final : public ChipObserver {
 public:
  // The chip has yet to attach it.
  explicit Collector(const ChipDescription& chip);
  ~Collector() override;

  NodeObserver* observe(GridPoint place, const Agenda& agenda) override;
  // Of the cycles before `now`, as one run.
  Coverage take(Cycle now);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tensim::coverage
