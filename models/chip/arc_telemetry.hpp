// What the ARC processor's firmware reports about its chip.
#pragma once

#include "models/chip/chip_description.hpp"

namespace tensim {

struct TelemetryEntry {
  uint16_t tag;
  uint32_t value;
};

std::vector<TelemetryEntry> telemetry_of(const ChipDescription& chip);
// A bit for each of Wormhole's rows, or Blackhole's columns, that lacks its Tensix tiles.
uint32_t harvested_tensix_lines(const ChipDescription& chip);

constexpr uint32_t firmware_version(Generation chip) {
  return 18 << 24 | (chip == Generation::wormhole ? 4 : 5) << 16;
}

}  // namespace tensim
