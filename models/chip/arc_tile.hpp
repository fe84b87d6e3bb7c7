#pragma once

#include <map>

#include "models/chip/arc_firmware.hpp"
#include "models/chip/floorplan.hpp"

namespace tensim {

// The management tile's address space: its shared memory, the registers through which a driver
// finds and calls the firmware, and the identity of its NoC interfaces.
class ArcTile final : public AddressSpace {
 public:
  static constexpr uint64_t kRegisters = 0x8000'0000;
  // Wormhole's NoC sees the ARC processor's addresses from here on.
  static constexpr uint64_t kWormholeBase = 0x8'0000'0000;

  explicit ArcTile(const ChipDescription& chip);

  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;

 private:
  void add_noc_interface(uint64_t address, const Floorplan& floorplan, unsigned noc);
  uint32_t& writable_register(uint64_t address, size_t count);
  void interrupt_firmware();

  bool wormhole_;
  uint64_t base_;
  ArcFirmware firmware_;
  // By address on the NoC.
  std::map<uint64_t, uint32_t> writable_;
  std::map<uint64_t, uint32_t> read_only_;
};

}  // namespace tensim
