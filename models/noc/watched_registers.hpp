#pragma once

#include "models/common/watchpoint.hpp"
#include "models/tensix/register_bus.hpp"

namespace tensim {

// Registers that a core can poll without being simulated.
class WatchedRegistersIf : public RegisterBusIf {
 public:
  // Fires before the register at this address changes.
  virtual Watchpoint* watchpoint(uint32_t address) = 0;
};

}  // namespace tensim
