#pragma once

#include "sim/engine/simulator.hpp"

namespace tensim {

// A chip as its host sees it: PCI configuration space, and BAR0's 2 MiB windows onto the tiles.
// Accesses throw Fault.
class PcieDevice {
 public:
  PcieDevice(const ChipDescription& chip, Simulator& simulator);

  uint32_t read_config(uint32_t bus_device_function, uint32_t offset) const;
  void read(uint64_t bus_address, std::span<uint8_t> bytes);
  void write(uint64_t bus_address, std::span<const uint8_t> bytes);

  // Every tile that the host has written to.
  const std::vector<GridPoint>& tiles_in_use() const { return tiles_in_use_; }

 private:
  static constexpr unsigned kWindows = 202;
  static constexpr unsigned kWordsPerWindow = 3;

  struct Target {
    GridPoint tile;
    uint64_t address;
  };

  Target through_window(uint64_t bus_address, size_t count) const;
  uint32_t* window_config_word(uint64_t bus_address, size_t count);

  uint32_t device_id_;
  Generation generation_;
  Simulator& simulator_;
  std::array<uint32_t, kWindows * kWordsPerWindow> window_config_{};
  std::vector<GridPoint> tiles_in_use_;
};

}  // namespace tensim
