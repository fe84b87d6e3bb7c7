#pragma once

#include "models/riscv/core.hpp"
#include "models/tensix/coprocessor.hpp"

namespace tensim {

// A value of DBG_BUS_CTRL, which picks one word of a group of 128 signals.
class DebugBusSelection {
 public:
  explicit DebugBusSelection(uint32_t control)
      : control_(control),
        group_(bits(control, 0, 16)),
        chain_(bits(control, 16, 8)),
        word_(bits(control, 25, 2)) {}

  std::optional<CoreId> core_with_pc() const;
  // Throws Fault for signals that are not modelled.
  uint32_t read(Coprocessor& tensix, sc_core::sc_vector<riscv::Core>& cores) const;

 private:
  uint32_t control_;
  uint32_t group_;
  uint32_t chain_;
  uint32_t word_;
};

}  // namespace tensim
