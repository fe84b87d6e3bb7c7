// A NoC request, from its start for as long as any memory remembers it.
//
// Transfers finish in any order, so they have no lane. Each notes instead the epoch at which
// somebody learnt that it had finished, and whoever knows that epoch knows as much.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <memory>
#include <optional>

#include "sim/check/touch.hpp"

namespace tensim::check {

// A write of no more than this is taken for a flag.
inline constexpr uint32_t kFlagBytes = 16;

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
  std::optional<Epoch> left;
  std::optional<Epoch> answered;
  boost::container::small_vector<std::shared_ptr<Epoch>, 1>
      arrivals;  // By a flag behind it, at each receiver.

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
    if (has_finished(clock) || (left && clock.knows(*left))) return true;
    return std::ranges::any_of(arrivals, [&](const auto& epoch) { return clock.knows(*epoch); });
  }
  bool has_written(const Clock& clock, NodeId node) const {
    const Epoch* arrival = arrival_at(node);
    return has_finished(clock) || (arrival != nullptr && clock.knows(*arrival));
  }
  bool has_finished(const Clock& clock) const { return answered && clock.knows(*answered); }
  Epoch* arrival_at(NodeId node) const {
    const auto found =
        std::ranges::find_if(arrivals, [=](const auto& epoch) { return epoch->node == node; });
    return found != arrivals.end() ? found->get() : nullptr;
  }
};

}  // namespace tensim::check
