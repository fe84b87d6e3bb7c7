// Who has which part of a tile's L1.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/input/origin.hpp"

namespace tensim::job {

class L1Map {
 public:
  enum class Use {
    image,
    zeroed_by_image,  // Images may share these: it is how they declare common mailboxes.
    buffer,
    buffer_in_image,  // Placed at one of an image's symbols.
    protocol_word,    // May be anywhere, but allocate() keeps clear of it.
  };

  struct Region {
    Use use;
    std::string name;
    Origin origin;
    uint64_t size = 0;
    uint64_t start = 0;

    uint64_t end() const { return start + size; }
  };

  explicit L1Map(uint32_t l1_bytes) : l1_bytes_(l1_bytes) {}

  // Both throw InputError at the region's origin.
  void claim(const Region& region);
  // Chooses the lowest aligned start, from `lowest` up, at which the region is free.
  uint32_t allocate(Region region, uint32_t lowest, uint32_t alignment);

 private:
  uint32_t l1_bytes_;
  std::vector<Region> regions_;  // Sorted by start.
};

}  // namespace tensim::job
