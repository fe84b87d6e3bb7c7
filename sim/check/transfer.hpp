// A NoC request, from its start for as long as any memory remembers it.
//
// Transfers finish in any order, so they have no lane. Each notes instead the epoch at which
// somebody learnt that it had finished, and whoever knows that epoch knows as much.
//
// Its two ends may run on different threads. No verdict depends on which is first within a window,
// since what one end notes is an epoch that the other cannot know yet.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <memory>
#include <mutex>
#include <optional>

#include "sim/check/touch.hpp"

namespace tensim::check {

// A write of no more than this is taken for a flag.
inline constexpr uint32_t kFlagBytes = 16;

// Set once, by one tile, while others may look.
class SharedEpoch {
 public:
  void set(const Epoch& epoch) {
    epoch_ = epoch;
    is_set_.store(true, std::memory_order_release);
  }
  bool is_set() const { return is_set_.load(std::memory_order_acquire); }
  bool is_known_to(const Clock& clock) const { return is_set() && clock.knows(epoch_); }

 private:
  Epoch epoch_;
  std::atomic<bool> is_set_ = false;
};

// For the writes at one receiver that wait for the same flag. It lies in the future until that
// comes.
struct ArrivalBatch {
  explicit ArrivalBatch(NodeId node) : node(node) {}

  const NodeId node;
  std::atomic<Time> time = kNever;

  Epoch epoch() const { return {time.load(std::memory_order_relaxed), node, kArrivalLane}; }
};

struct Transfer {
  // Who produced a stretch of the data, before any copy.
  struct Origin {
    uint32_t end;  // As an offset; it begins where the one before ends.
    Touch touch;
  };

  Touch start;
  Release starter;
  uint64_t source = 0;
  uint64_t destination = 0;
  uint32_t bytes = 0;
  // Requests to one tile that agree in this stay in order. Empty if the routers choose.
  std::optional<uint32_t> channel;
  bool linked = false;
  bool answered_here = false;  // The tile that started it gets the responses.
  bool reported = false;       // As left behind by its kernel.
  uint8_t transaction_id = 0;

  // What has in fact happened.
  uint32_t packets_to_send = 0;
  uint32_t answers_to_come = 0;

  // When it became known.
  SharedEpoch left;
  SharedEpoch answered;

  // The flags that a small read has fetched.
  Ref<const SharedClock> fetched;
  boost::container::small_vector<Origin, 1> origins;

  Touch origin_of(uint64_t offset) const {
    const auto found = std::ranges::upper_bound(origins, offset, {}, &Origin::end);
    return found != origins.end() ? found->touch : Touch{};
  }
  bool is_flag() const { return bytes <= kFlagBytes; }

  // Whether `clock` knows that it has done with its source, or with its destination at `node`.
  bool has_read(const Clock& clock) const {
    if (has_finished(clock) || left.is_known_to(clock)) return true;
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(landings_, [&](const Landing& landing) {
      return landing.is_complete && clock.knows(landing.batch->epoch());
    });
  }
  bool has_written(const Clock& clock, NodeId node) const {
    if (has_finished(clock)) return true;
    const ArrivalBatch* arrival = arrival_at(node);
    return arrival != nullptr && clock.knows(arrival->epoch());
  }
  bool has_finished(const Clock& clock) const { return answered.is_known_to(clock); }

  // That of its latest packet there. Only that receiver may ask.
  ArrivalBatch* arrival_at(NodeId node) const {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(landings_, node, &Landing::node);
    return found != landings_.end() ? found->batch.get() : nullptr;
  }
  void arrive(const std::shared_ptr<ArrivalBatch>& batch, bool is_last_packet) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(landings_, batch->node, &Landing::node);
    (found != landings_.end() ? *found : landings_.emplace_back()) = {batch, batch->node,
                                                                      is_last_packet};
  }

 private:
  struct Landing {
    std::shared_ptr<ArrivalBatch> batch;
    NodeId node = 0;
    bool is_complete = false;
  };

  mutable std::mutex mutex_;
  boost::container::small_vector<Landing, 1> landings_;
};

}  // namespace tensim::check
