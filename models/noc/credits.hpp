#pragma once

#include <utility>

#include "models/common/ring.hpp"
#include "models/common/types.hpp"

namespace tensim {

// How far a tile's requests are ahead of its router, which credits each as it takes it in.
class Credits {
 public:
  explicit Credits(uint32_t allowance_flits) : allowance_(allowance_flits) {}

  void spend(uint32_t flits) { uncredited_flits_ += flits; }

  // The first cycle from `now` on in which the tile may send more, or kNever if that is still open.
  Cycle room_at(Cycle now) {
    for (; !coming_.empty() && coming_.front().arrives_at <= now; coming_.pop_front())
      uncredited_flits_ -= coming_.front().flits;
    awaited_ = uncredited_flits_ >= allowance_ && coming_.empty();
    if (uncredited_flits_ < allowance_) return now;
    return awaited_ ? kNever : coming_.front().arrives_at;
  }

  // Returns true if the tile waits to be told.
  bool give(Cycle arrives_at, uint32_t flits) {
    coming_.push_back({arrives_at, flits});
    return std::exchange(awaited_, false);
  }

 private:
  struct Credit {
    Cycle arrives_at;
    uint32_t flits;
  };

  uint32_t allowance_;
  uint32_t uncredited_flits_ = 0;
  bool awaited_ = false;
  Ring<Credit> coming_;
};

}  // namespace tensim
