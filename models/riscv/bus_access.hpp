#pragma once

#include "models/common/types.hpp"

namespace tensim::riscv {

// An aligned access by a core to anything but its own local RAM.
struct BusAccess {
  CoreId core;
  uint32_t pc;
  uint32_t address;
  uint32_t bytes;
  uint32_t caller = 0;  // As in Site.
};

}  // namespace tensim::riscv
