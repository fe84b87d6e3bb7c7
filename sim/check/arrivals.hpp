// How a receiver comes to know that NoC writes have landed: a flag on a static channel vouches for
// all that came before it on that channel.
#pragma once

#include <map>

#include "sim/check/transfer.hpp"

namespace tensim::check {

class Arrivals {
 public:
  explicit Arrivals(NodeId node) : node_(node) {}

  void add(Transfer& transfer, bool is_last_packet) {
    const bool alone = transfer.is_flag() && !transfer.channel;
    std::shared_ptr<ArrivalBatch> own;
    auto& batch = alone ? own : batches_[{transfer.start.node, transfer.channel}];
    if (!batch || batch->time != kNever) batch = std::make_shared<ArrivalBatch>(node_);
    transfer.arrive(batch, is_last_packet);
    if (transfer.is_flag()) vouch(*batch);
  }

  Epoch vouch(ArrivalBatch& batch) {
    if (batch.time == kNever) batch.time = ++vouched_;
    return batch.epoch();
  }

  // For a core that reads how many writes have been received.
  Epoch vouch_for_all() {
    for (const auto& [key, batch] : batches_) vouch(*batch);
    return {vouched_, node_, kArrivalLane};
  }

 private:
  NodeId node_;
  Time vouched_ = 0;
  std::map<std::pair<NodeId, std::optional<uint32_t>>, std::shared_ptr<ArrivalBatch>> batches_;
};

}  // namespace tensim::check
