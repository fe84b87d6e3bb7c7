#pragma once

#include "models/common/fault.hpp"
#include "models/memory/address_space.hpp"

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

}  // namespace tensim
