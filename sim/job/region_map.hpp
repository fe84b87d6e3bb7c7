// Who has which part of a tile's L1, or of a DRAM channel.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/input/origin.hpp"

namespace tensim::job {

class RegionMap {
 public:
  enum class Use {
    image,
    zeroed_by_image,  // Images may share these: it is how they declare common mailboxes.
    local_data,       // May lie in space that an image reserves by zeroing it.
    buffer,
    buffer_in_image,  // Placed at one of an image's symbols.
    protocol_word,    // May be anywhere, but first_fit() keeps clear of it.
  };

  struct Region {
    Use use;
    std::string name;
    Origin origin;
    uint64_t size = 0;
    uint64_t start = 0;

    uint64_t end() const { return start + size; }
  };

  // For example "L1" and "on tile 1,2".
  RegionMap(std::string memory, std::string place, uint64_t bytes)
      : memory_(std::move(memory)), place_(std::move(place)), bytes_(bytes) {}

  // Throws InputError at the region's origin.
  void claim(const Region& region);
  // The lowest aligned start, from the region's own up, at which it overlaps nothing.
  uint64_t first_fit(Region region, uint32_t alignment) const;

 private:
  std::string memory_;
  std::string place_;
  uint64_t bytes_;
  std::vector<Region> regions_;  // Sorted by start.
};

}  // namespace tensim::job
