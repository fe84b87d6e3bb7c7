// The NoC overlay registers that Blackhole's coprocessor and status CSRs read.
#pragma once

#include "models/isa/memory_map.hpp"

namespace tensim::stream {

inline constexpr uint32_t kCurrentPhase = 29;
inline constexpr uint32_t kMessagesReceived = 259;

constexpr uint32_t register_address(uint32_t stream, uint32_t index) {
  return map::kStreamRegisters + 0x1000 * stream + 4 * index;
}

}  // namespace tensim::stream
