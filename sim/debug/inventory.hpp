// A plan as GDB sees it.
#pragma once

#include "sim/debug/gdb/target.hpp"
#include "sim/job/plan.hpp"

namespace tensim::debug {

// Each core with a kernel is a thread, tile by tile. Tiles share a process unless they have
// different code at the same address. The result refers to the plan's ELFs.
gdb::Inventory inventory_of(const job::Plan& plan);

}  // namespace tensim::debug
