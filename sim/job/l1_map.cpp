#include "sim/job/l1_map.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tensim::job {
namespace {

using Region = L1Map::Region;
using Use = L1Map::Use;

bool overlap(const Region& a, const Region& b) { return a.start < b.end() && b.start < a.end(); }

bool may_overlap(Use a, Use b) {
  const auto [first, second] = std::minmax(a, b);
  if (second == Use::buffer_in_image) return first == Use::image || first == Use::zeroed_by_image;
  return second == Use::protocol_word || (a == b && a == Use::zeroed_by_image);
}

std::string describe(const Region& region) {
  return fmt::format("{} ({:#x} to {:#x})", region.name, region.start, region.end() - 1);
}

}  // namespace

void L1Map::claim(const Region& region) {
  if (region.size == 0) return;
  if (region.end() > l1_bytes_) {
    region.origin.fail(
        fmt::format("{} runs past the end of L1 at {:#x}", describe(region), l1_bytes_));
  }
  for (const Region& other : regions_) {
    if (!overlap(region, other) || may_overlap(region.use, other.use)) continue;
    region.origin.fail(fmt::format("{} overlaps {} from line {}", describe(region), describe(other),
                                   other.origin.line));
  }
  const auto is_later = [&region](const Region& other) { return other.start > region.start; };
  regions_.insert(std::find_if(regions_.begin(), regions_.end(), is_later), region);
}

uint32_t L1Map::allocate(Region region, uint32_t lowest, uint32_t alignment) {
  region.start = lowest;
  for (const Region& other : regions_) {
    if (overlap(region, other))
      region.start = (other.end() + alignment - 1) / alignment * alignment;
  }
  claim(region);
  return region.start;
}

}  // namespace tensim::job
