#include "sim/job/region_map.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tensim::job {
namespace {

using Region = RegionMap::Region;
using Use = RegionMap::Use;

bool overlap(const Region& a, const Region& b) { return a.start < b.end() && b.start < a.end(); }

bool may_overlap(Use a, Use b) {
  const auto [first, second] = std::minmax(a, b);
  if (second == Use::buffer_in_image) return first == Use::image || first == Use::zeroed_by_image;
  if (second == Use::local_data) return first == Use::zeroed_by_image;
  return second == Use::protocol_word || (a == b && a == Use::zeroed_by_image);
}

std::string describe(const Region& region) {
  return fmt::format("{} ({:#x} to {:#x})", region.name, region.start, region.end() - 1);
}

}  // namespace

void RegionMap::claim(const Region& region) {
  if (region.size == 0) return;
  if (region.end() > bytes_) {
    region.origin.fail(fmt::format("{} runs past the end of {} at {:#x} {}", describe(region),
                                   memory_, bytes_, place_));
  }
  for (const Region& other : regions_) {
    if (!overlap(region, other) || may_overlap(region.use, other.use)) continue;
    region.origin.fail(fmt::format("{} overlaps {} from line {} {}", describe(region),
                                   describe(other), other.origin.line, place_));
  }
  const auto is_later = [&region](const Region& other) { return other.start > region.start; };
  regions_.insert(std::find_if(regions_.begin(), regions_.end(), is_later), region);
}

uint64_t RegionMap::first_fit(Region region, uint32_t alignment) const {
  for (const Region& other : regions_) {
    if (overlap(region, other))
      region.start = (other.end() + alignment - 1) / alignment * alignment;
  }
  return region.start;
}

}  // namespace tensim::job
