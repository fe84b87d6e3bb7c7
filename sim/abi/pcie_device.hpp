#pragma once

#include "sim/abi/dma_engine.hpp"
#include "sim/abi/host_patience.hpp"
#include "sim/abi/pci_config.hpp"
#include "sim/abi/tlb_windows.hpp"
#include "sim/engine/simulator.hpp"

namespace tensim {

// A chip as its host sees it. Accesses throw Fault.
class PcieDevice final : private AddressSpace {
 public:
  PcieDevice(const ChipDescription& chip, Simulator& simulator, DmaCallbacks callbacks = {});

  PciConfig config;

  // At the addresses that the BARs have at first.
  void read_bus(uint64_t address, std::span<uint8_t> bytes);
  void write_bus(uint64_t address, std::span<const uint8_t> bytes);
  // With no window; coordinates are translated as they are on NoC 0.
  void read_tile(GridPoint given, uint64_t address, std::span<uint8_t> bytes);
  void write_tile(GridPoint given, uint64_t address, std::span<const uint8_t> bytes);

  // Every Tensix tile that the host has written to.
  const std::vector<GridPoint>& tiles_in_use() const { return tiles_in_use_; }
  bool host_gave_up() const { return patience_.gave_up(); }

 private:
  struct BarOffset {
    unsigned bar;
    uint64_t offset;
  };

  // BAR0, for the DMA engine.
  void read(uint64_t offset, std::span<uint8_t> bytes) override { read_bar({0, offset}, bytes); }
  void write(uint64_t offset, std::span<const uint8_t> bytes) override {
    write_bar({0, offset}, bytes);
  }

  BarOffset decode(uint64_t address, size_t count) const;
  void read_bar(BarOffset at, std::span<uint8_t> bytes);
  void write_bar(BarOffset at, std::span<const uint8_t> bytes);
  std::span<uint8_t> registers_at(BarOffset at, size_t count);
  void read_place(GridPoint place, uint64_t address, std::span<uint8_t> bytes);
  void write_place(GridPoint place, uint64_t address, std::span<const uint8_t> bytes);

  Floorplan floorplan_;
  Simulator& simulator_;
  TlbWindows windows_;
  HostMemory host_memory_;
  DmaEngine dma_;
  std::vector<GridPoint> tiles_in_use_;
  HostPatience patience_;
};

}  // namespace tensim
