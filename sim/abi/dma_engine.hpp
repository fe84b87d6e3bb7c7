#pragma once

#include "sim/abi/host_memory.hpp"

namespace tensim {

// Channel 0 of the PCI Express controller's DMA engine, in BAR2. It copies between the host's
// memory and the TLB windows, all at once when its doorbell is rung.
class DmaEngine {
 public:
  DmaEngine(Generation chip, DmaCallbacks host) : chip_(chip), host_(host) {}

  // The register at this offset, or null.
  uint32_t* register_at(uint64_t offset);
  // Call this after a write to a register. `bar0` is the device's side. Throws Fault.
  void on_write(uint64_t offset, AddressSpace& bar0);

 private:
  // Offsets of registers. The size is followed by the source and destination addresses.
  struct Channel {
    bool to_host;
    uint32_t doorbell;
    uint32_t size;
    uint32_t done_address;  // Wormhole reports the end by writing a word to the host.
    uint32_t done_word;
  };

  uint64_t address_at(uint32_t offset) const;
  void copy(const Channel& channel, AddressSpace& bar0) const;

  Generation chip_;
  DmaCallbacks host_;
  std::array<uint32_t, 0x400 / 4> registers_{};
};

}  // namespace tensim
