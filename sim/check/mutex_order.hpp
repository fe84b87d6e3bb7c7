// The order that the Tensix mutexes make.
#pragma once

#include "sim/check/node_order.hpp"

namespace tensim::check {

class MutexOrder {
 public:
  explicit MutexOrder(NodeOrder& node) : node_(node) {}

  void acquire(const Act& act);
  void release(const Act& act);

 private:
  struct Turn {
    Time acquired = 0;
    Ref<const SharedClock> released;
  };

  NodeOrder& node_;
  std::array<std::array<Turn, kThreads>, 8> last_turns_;  // By mutex and thread.
};

}  // namespace tensim::check
