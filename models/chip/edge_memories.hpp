// What lies behind the PCI Express and Ethernet tiles.
#pragma once

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/isa/memory_map.hpp"
#include "models/memory/sparse_memory.hpp"
#include "models/noc/packet.hpp"

namespace tensim {

// Hands the PCI Express tile's addresses to whatever stands for the host.
class HostLink final : public AddressSpace {
 public:
  void attach(AddressSpace& host) { host_ = &host; }

  void read(uint64_t address, std::span<uint8_t> bytes) override { host().read(address, bytes); }
  void write(uint64_t address, std::span<const uint8_t> bytes) override {
    host().write(address, bytes);
  }

 private:
  AddressSpace& host() const {
    if (host_ == nullptr) throw_not_modelled("the host's memory, except through the C ABI");
    return *host_;
  }

  AddressSpace* host_ = nullptr;
};

// An Ethernet tile whose cores stay in reset: its L1, and the register that holds them there.
class IdleEthernetTile final : public SparseMemory {
 public:
  explicit IdleEthernetTile(Generation chip)
      : SparseMemory("L1", chip == Generation::wormhole ? 256 << 10 : 512 << 10),
        all_in_reset_(chip == Generation::wormhole ? 0x800 : 0x1800) {}

  void read(uint64_t address, std::span<uint8_t> bytes) override {
    if (!is_soft_reset(address, bytes.size())) return SparseMemory::read(address, bytes);
    std::memcpy(bytes.data(), &all_in_reset_, bytes.size());
  }

  void write(uint64_t address, std::span<const uint8_t> bytes) override {
    if (!is_soft_reset(address, bytes.size())) return SparseMemory::write(address, bytes);
    if ((~load_as<uint32_t>(bytes.data()) & all_in_reset_) != 0)
      throw_not_modelled("the cores of Ethernet tiles");
  }

 private:
  // Throws for any other register.
  static bool is_soft_reset(uint64_t address, size_t count) {
    if (address < kFirstRegisterAddress) return false;
    if (address != map::kSoftReset || count != 4)
      throw_not_modelled("the registers of Ethernet tiles");
    return true;
  }

  uint32_t all_in_reset_;
};

}  // namespace tensim
