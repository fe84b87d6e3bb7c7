#pragma once

#include <tensim/device.hpp>

namespace tensim::bench {

// The whole grid. Its socket's addresses come from address_at().
class Chip : public Device {
 public:
  explicit Chip(const sc_core::sc_module_name& name, const Options& options = {})
      : Device(name, options, std::nullopt) {}

  using Device::address_of;
  using Device::load_elf;
};

}  // namespace tensim::bench
