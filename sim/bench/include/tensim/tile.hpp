#pragma once

#include <tensim/device.hpp>

namespace tensim::bench {

// One Tensix tile, with the NoCs, DRAM and host memory around it but no other tile with cores. At
// its socket a plain address is the tile's own.
class Tile : public Device {
 public:
  explicit Tile(const sc_core::sc_module_name& name, const Options& options = {},
                Place place = {1, 2})
      : Device(name, options, place), place_(place) {}

  Place place() const { return place_; }
  void load_elf(Core core, const std::filesystem::path& file) {
    Device::load_elf(place_, core, file);
  }
  uint64_t address_of(Core core, const std::string& symbol) const {
    return Device::address_of(place_, core, symbol);
  }

 private:
  Place place_;
};

}  // namespace tensim::bench
