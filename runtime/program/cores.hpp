// Tensix tiles by their logical coordinates, which count from 0 without gaps. As in tt-metal, the
// host's API calls such a tile a core.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tensim::runtime {

struct CoreCoord {
  uint32_t x = 0;
  uint32_t y = 0;
  auto operator<=>(const CoreCoord&) const = default;  // NOLINT(modernize-use-nullptr)
};

// A rectangle, with both corners.
struct CoreRange {
  CoreCoord start;
  CoreCoord end;
};

// Sorted, and without repeats.
class CoreSet {
 public:
  CoreSet(CoreCoord core) : cores_{core} {}
  CoreSet(CoreRange range);
  CoreSet(std::vector<CoreCoord> cores);

  size_t size() const { return cores_.size(); }
  auto begin() const { return cores_.begin(); }
  auto end() const { return cores_.end(); }
  bool contains(CoreCoord core) const { return position_of(core) != size(); }
  // size() if it is not in the set.
  size_t position_of(CoreCoord core) const;

 private:
  std::vector<CoreCoord> cores_;
};

struct WorkShare {
  CoreCoord core;
  uint32_t first = 0;
  uint32_t count = 0;
};

struct WorkSplit {
  std::vector<WorkShare> shares;
  CoreSet cores;
};

// Gives runs of `units` to the cores of a grid, row by row. None is empty, and they differ by at
// most one.
WorkSplit split_work_to_cores(CoreCoord grid, uint64_t units);

}  // namespace tensim::runtime
