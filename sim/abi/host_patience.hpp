#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/common/types.hpp"

namespace tensim {

// Notices a host whose last act was to poll the chip in vain. That tells a kernel which is stuck
// from firmware which waits for work: both poll L1.
class HostPatience {
 public:
  void on_write() { reads_.clear(); }

  void on_read(GridPoint tile, uint64_t address, std::span<const uint8_t> bytes, Cycle now) {
    if (bytes.size() > kMaxPolledBytes) return reads_.clear();
    const auto same_place = [&](const Read& read) {
      return read.tile == tile && read.address == address;
    };
    Read read{tile, address, {bytes.begin(), bytes.end()}, now, now};
    if (const auto earlier = std::ranges::find_if(reads_, same_place); earlier != reads_.end()) {
      if (earlier->bytes == read.bytes) {
        read.first_at = earlier->first_at;
        read.times = earlier->times + (earlier->last_at != now ? 1 : 0);
      }
      reads_.erase(earlier);
    }
    if (reads_.size() == kMaxPlaces) reads_.erase(reads_.begin());
    reads_.push_back(std::move(read));
  }

  bool gave_up() const {
    return !reads_.empty() && reads_.back().times >= kFewestPolls &&
           reads_.back().last_at - reads_.back().first_at >= kFewestCycles;
  }

 private:
  static constexpr size_t kMaxPolledBytes = 64;
  static constexpr size_t kMaxPlaces = 256;
  static constexpr uint64_t kFewestPolls = 4;
  static constexpr Cycle kFewestCycles = 1000;

  struct Read {
    GridPoint tile;
    uint64_t address;
    std::vector<uint8_t> bytes;
    Cycle first_at;  // Of the run of reads that gave these bytes.
    Cycle last_at;
    uint64_t times = 1;
  };

  std::vector<Read> reads_;  // Since the last write; the latest is last.
};

}  // namespace tensim
