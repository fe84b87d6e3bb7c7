#pragma once

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "models/common/types.hpp"

namespace tensim {

// Chooses among the four virtual channels of unicast requests, where software names none. Writes
// from different tiles spread over them. A tile keeps its channel while it has requests on their
// way, so its own stay in order.
class RequestChannels {
 public:
  static constexpr unsigned kCount = 4;

  explicit RequestChannels(unsigned routers) : senders_(routers), writes_to_(routers) {}

  unsigned take(unsigned from, unsigned to, bool has_data, Cycle now) {
    Sender& sender = senders_[from];
    if (sender.requests++ == 0 && now >= sender.last_tail_at)
      sender.number = has_data ? least_used_towards(to) : 0;
    if (has_data) count_write(to, sender.number, 1);
    return sender.number;
  }

  // The request's tail will have left the last router by `tail_at`.
  void release(unsigned from, unsigned to, bool has_data, Cycle tail_at) {
    Sender& sender = senders_[from];
    --sender.requests;
    sender.last_tail_at = std::max(sender.last_tail_at, tail_at);
    if (has_data) count_write(to, sender.number, -1);
  }

 private:
  struct Sender {
    Cycle last_tail_at = 0;
    uint32_t requests = 0;
    uint32_t number = 0;
  };

  unsigned least_used_towards(unsigned to) const {
    constexpr std::array kNumbers = {0U, 1U, 2U, 3U};
    return std::ranges::min(kNumbers, {}, [&](unsigned number) {
      return std::tie(writes_to_[to][number], writes_[number]);
    });
  }

  void count_write(unsigned to, unsigned number, int change) {
    writes_to_[to][number] += change;
    writes_[number] += change;
  }

  std::vector<Sender> senders_;  // By router, like the next.
  std::vector<std::array<int, kCount>> writes_to_;
  std::array<int, kCount> writes_{};
};

}  // namespace tensim
