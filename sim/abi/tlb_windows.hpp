#pragma once

#include <optional>
#include <span>

#include "models/noc/niu_config.hpp"

namespace tensim {

// The windows through which the host reaches the tiles, and the registers that aim them.
class TlbWindows {
 public:
  struct Target {
    std::vector<GridPoint> tiles;
    uint64_t address;
    bool multicast;
  };

  explicit TlbWindows(const ChipDescription& chip);

  std::span<uint8_t> registers() { return registers_; }

  // Where an access to a BAR leads; empty if no window is there. Throws Fault.
  std::optional<Target> resolve(unsigned bar, uint64_t offset, size_t count) const;
  // The place of the tile that the host calls `given` on a NoC. Throws Fault.
  GridPoint place_of(unsigned noc, GridPoint given) const;

 private:
  // Windows of one size, side by side.
  struct Group {
    unsigned bar;
    uint64_t offset;
    unsigned first_window;
    unsigned windows;
    unsigned size_bits;
  };

  uint64_t field(size_t lowest_bit, unsigned width) const;
  Target target_of(unsigned window, unsigned size_bits, uint64_t offset) const;
  std::vector<GridPoint> rectangle(unsigned noc, GridPoint first, GridPoint last,
                                   uint32_t pattern) const;

  Floorplan floorplan_;
  std::array<NiuConfig, kNocs> nius_;  // The PCI Express tile's.
  std::vector<Group> groups_;
  std::vector<uint8_t> registers_;
};

}  // namespace tensim
