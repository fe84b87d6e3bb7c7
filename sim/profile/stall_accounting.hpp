// Accounts for every cycle of every core, thread and unit. It changes no data and no timing.
#pragma once

#include <functional>
#include <memory>

#include "sim/engine/simulator.hpp"
#include "sim/profile/stalls.hpp"

namespace tensim::profile {

// The user's line behind an instruction, or null if it is unknown. What it points at lasts until
// take() returns. job::SourceLocator::user_line is one.
using LineAt = std::function<const SourceFrame*(const Site&)>;

class StallAccounting {
 public:
  // Make it before the simulator's first access, and keep it for as long as that runs.
  explicit StallAccounting(Simulator& simulator);
  ~StallAccounting();
  StallAccounting(const StallAccounting&) = delete;
  StallAccounting& operator=(const StallAccounting&) = delete;

  // Forgets the cycles so far: call it just before a launch.
  void restart();
  // The cycles since restart() or the last take(). Without `line_at`, lines go by pc.
  Stalls take(const LineAt& line_at = {});

 private:
  class Ledgers;
  Simulator& simulator_;
  std::unique_ptr<Ledgers> ledgers_;
};

}  // namespace tensim::profile
