// Hands out the same range of addresses in every bank of a memory. Internal.
#pragma once

#include "runtime/device/command.hpp"

namespace tensim::runtime::detail {

// A range is free as soon as the host lets go of it, though queued commands may still use it. Its
// next owner is safe behind them on the same queue, and waits for those on the other.
class Allocator {
 public:
  Allocator(std::pair<uint64_t, uint64_t> range, bool from_the_top);
  ~Allocator();

  // Prefers a range that `queue` can use without waiting. Empty if there is none at all.
  std::optional<uint32_t> allocate(uint64_t bytes, QueueId queue);
  void release(uint32_t address, uint64_t bytes, const QueuePositions& last_uses);
  // The commands that may still use what was in this range before.
  QueuePositions earlier_uses(uint64_t address, uint64_t bytes) const;
  void forget_uses(const QueuePositions& finished);

  MemoryUsage usage() const { return usage_; }
  uint64_t largest_free_range() const;
  // How much is free from the lowest address up.
  uint64_t free_at_bottom() const;

 private:
  struct Ranges;
  std::unique_ptr<Ranges> ranges_;
  uint64_t bottom_;
  bool from_the_top_;
  MemoryUsage usage_;
};

}  // namespace tensim::runtime::detail
