// How a receiver comes to know that NoC writes have landed: a flag on a static channel vouches for
// all that came before it on that channel.
#pragma once

#include <map>

#include "sim/check/transfer.hpp"

namespace tensim::check {

class Arrivals {
 public:
  explicit Arrivals(NodeId node) : node_(node) {}

  // Writes that wait for the same flag share one epoch, which lies in the future until it comes.
  void add(Transfer& transfer) {
    const bool alone = transfer.is_flag() && !transfer.channel;
    std::shared_ptr<Epoch> own;
    std::shared_ptr<Epoch>& batch = alone ? own : batches_[{transfer.start.node, transfer.channel}];
    if (!batch || batch->time != kNever)
      batch = std::make_shared<Epoch>(Epoch{kNever, node_, kArrivalLane});
    const auto earlier_packet = std::ranges::find_if(
        transfer.arrivals, [this](const auto& epoch) { return epoch->node == node_; });
    (earlier_packet != transfer.arrivals.end() ? *earlier_packet
                                               : transfer.arrivals.emplace_back()) = batch;
    if (transfer.is_flag()) vouch(*batch);
  }

  Epoch vouch(Epoch& batch) {
    if (batch.time == kNever) batch.time = ++vouched_;
    return batch;
  }

  // For a core that reads how many writes have been received.
  Epoch vouch_for_all() {
    for (const auto& [key, batch] : batches_) vouch(*batch);
    return {vouched_, node_, kArrivalLane};
  }

 private:
  NodeId node_;
  Time vouched_ = 0;
  std::map<std::pair<NodeId, std::optional<uint32_t>>, std::shared_ptr<Epoch>> batches_;
};

}  // namespace tensim::check
