#include "models/chip/arc_telemetry.hpp"

#include <algorithm>

#include "models/noc/niu_config.hpp"

namespace tensim {
namespace {

enum Tag : uint16_t {
  kBoardIdHigh = 1,
  kBoardIdLow = 2,
  kAsicId = 3,
  kHarvestingState = 4,
  kAsicTemperature = 11,
  kBoardTemperature = 13,
  kAiClock = 14,
  kAxiClock = 15,
  kArcClock = 16,
  kLiveEthernet = 21,
  kDramStatus = 22,
  kFirmwareVersion = 28,
  kHeartbeat = 32,
  kEnabledTensixColumns = 34,
  kEnabledEthernet = 35,
  kEnabledDram = 36,
  kPcieUsage = 38,
  kNocTranslation = 40,
  kAsicLocation = 52,
  kAsicIdHigh = 61,
  kAsicIdLow = 62,
};

constexpr uint32_t kN150Board = 0x180;
constexpr uint32_t kP150Board = 0x400;
// Those with translated coordinates.
constexpr uint32_t kBlackholeEthernetTiles = 12;

// In their order on the die, where the torus is folded.
const std::vector<unsigned>& tensix_lines(Generation chip) {
  static const std::vector<unsigned> wormhole = {11, 1, 10, 2, 9, 3, 8, 4, 7, 5};
  static const std::vector<unsigned> blackhole = {1, 16, 2, 15, 3, 14, 4, 13, 5, 12, 6, 11, 7, 10};
  return chip == Generation::wormhole ? wormhole : blackhole;
}

uint32_t low_ones(size_t count) { return count < 32 ? (1U << count) - 1 : ~0U; }

constexpr uint32_t celsius(uint32_t degrees) { return degrees << 16; }

}  // namespace

uint32_t harvested_tensix_lines(const ChipDescription& chip) {
  const std::vector<unsigned>& present =
      chip.generation == Generation::wormhole ? chip.tensix_rows : chip.tensix_columns;
  uint32_t mask = 0;
  for (unsigned index = 0; const unsigned line : tensix_lines(chip.generation)) {
    if (std::ranges::count(present, line) == 0) mask |= 1U << index;
    ++index;
  }
  return mask;
}

std::vector<TelemetryEntry> telemetry_of(const ChipDescription& chip) {
  const bool wormhole = chip.generation == Generation::wormhole;
  const size_t channels = chip.dram_channels.size();
  std::vector<TelemetryEntry> entries = {
      {kBoardIdHigh, wormhole ? kN150Board : kP150Board},
      {kBoardIdLow, 1},
      {kAsicId, 1},
      {kAsicLocation, 0},
      {kFirmwareVersion, firmware_version(chip.generation)},
      {kHarvestingState, harvested_tensix_lines(chip)},
      {kAiClock, chip.clock_mhz},
      {kAxiClock, 900},
      {kArcClock, 540},
      {kAsicTemperature, celsius(40)},
      {kBoardTemperature, celsius(35)},
      {kHeartbeat, 1},
      {kLiveEthernet, 0},                                  // No Ethernet firmware runs.
      {kDramStatus, 0x55555555 & low_ones(2 * channels)},  // Each is trained, without error.
  };
  if (wormhole) return entries;
  const Floorplan floorplan(chip);
  const bool translates = NiuConfig(floorplan, floorplan.any_tensix_tile(), 0).translates();
  const uint32_t all_columns = low_ones(tensix_lines(chip.generation).size());
  entries.insert(entries.end(),
                 {{kEnabledTensixColumns, all_columns ^ harvested_tensix_lines(chip)},
                  {kEnabledEthernet, low_ones(kBlackholeEthernetTiles)},
                  {kEnabledDram, low_ones(channels)},
                  {kPcieUsage, 1},  // The first of two controllers is the endpoint.
                  {kNocTranslation, translates ? 1U : 0U},
                  {kAsicIdHigh, 0},
                  {kAsicIdLow, 1}});
  return entries;
}

}  // namespace tensim
