#pragma once

#include <algorithm>

#include "models/chip/chip_description.hpp"

namespace tensim {

// How fast the controllers of a memory work. They keep time in fractions of a cycle, so that short
// requests add up properly.
class ControllerPace {
 public:
  static constexpr uint64_t kFractionsPerCycle = 1 << 20;

  // The controllers share out the first `bytes` addresses.
  ControllerPace(const ChipDescription& chip, const RemoteMemoryParameters& memory, uint64_t bytes)
      : fractions_per_byte_(kFractionsPerCycle * chip.clock_mhz * 100 /
                            (uint64_t{memory.megabytes_per_second} * memory.efficiency_percent)),
        bytes_per_controller_(bytes / memory.controllers),
        last_controller_(memory.controllers - 1),
        write_buffer_cycles_(fractions_for(memory.write_buffer_bytes) / kFractionsPerCycle) {}

  unsigned controller_at(uint64_t address) const {
    return address < bytes_per_controller_
               ? 0
               : std::min<uint64_t>(address / bytes_per_controller_, last_controller_);
  }
  uint64_t fractions_for(uint32_t bytes) const { return bytes * fractions_per_byte_; }
  // From when the write buffer holds all that a controller will have done by `end`.
  Cycle buffered_at(Cycle end) const { return end - std::min(end, write_buffer_cycles_); }

 private:
  uint64_t fractions_per_byte_;
  uint64_t bytes_per_controller_;
  unsigned last_controller_;
  Cycle write_buffer_cycles_;
};

}  // namespace tensim
