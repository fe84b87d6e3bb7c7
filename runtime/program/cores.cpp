#include "runtime/program/cores.hpp"

#include <algorithm>

#include "runtime/errors.hpp"

namespace tensim::runtime {
namespace {

constexpr uint32_t kMaxGridSide = 64;  // A NoC coordinate has six bits.

}  // namespace

CoreSet::CoreSet(CoreRange range) {
  const auto [start, end] = range;
  require(start.x <= end.x && start.y <= end.y && std::max(end.x, end.y) < kMaxGridSide,
          "({}, {}) to ({}, {}) is not a range of cores", start.x, start.y, end.x, end.y);
  for (uint32_t x = start.x; x <= end.x; ++x) {
    for (uint32_t y = start.y; y <= end.y; ++y) cores_.push_back({x, y});
  }
}

CoreSet::CoreSet(std::vector<CoreCoord> cores) : cores_(std::move(cores)) {
  std::ranges::sort(cores_);
  cores_.erase(std::unique(cores_.begin(), cores_.end()), cores_.end());
}

size_t CoreSet::position_of(CoreCoord core) const {
  const auto found = std::ranges::lower_bound(cores_, core);
  return found != cores_.end() && *found == core ? found - cores_.begin() : size();
}

WorkSplit split_work_to_cores(CoreCoord grid, uint64_t units) {
  require(units <= UINT32_MAX, "{} units of work are too many", units);
  const auto used = static_cast<uint32_t>(std::min<uint64_t>(units, grid.x * grid.y));
  std::vector<WorkShare> shares;
  std::vector<CoreCoord> cores;
  for (uint32_t index = 0, first = 0; index < used; ++index) {
    const auto count = static_cast<uint32_t>(units / used + (index < units % used ? 1 : 0));
    cores.push_back({index % grid.x, index / grid.x});
    shares.push_back({cores.back(), first, count});
    first += count;
  }
  return {std::move(shares), std::move(cores)};
}

}  // namespace tensim::runtime
