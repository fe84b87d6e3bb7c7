// Whether two accesses to the same bytes of L1 or DRAM race, and under which kind.
#pragma once

#include "sim/check/finding_log.hpp"
#include "sim/check/shadow_memory.hpp"

namespace tensim::check {

struct MemoryAccess {
  const Mark& mark;
  bool writes;
};

struct MemoryConflict {
  MemoryAccess earlier;
  MemoryAccess later;
  const Clock& clock;  // Of the later.
  NodeId node;
  bool has_circular_buffers;
  bool counts_up;  // The later is a store that raises the word's value.
};

// Null if they are ordered, or are a flag and its reader.
const Hazard* hazard_of(const MemoryConflict& conflict);

}  // namespace tensim::check
