// The Tensix semaphores and mutexes: the order that they make, and counts that can be lost.
#pragma once

#include "sim/check/mutex_order.hpp"

namespace tensim::check {

class SemaphoreRule {
 public:
  explicit SemaphoreRule(NodeOrder& node) : node_(node) {}

  // Any instruction of the sync unit.
  void issue(const Act& act);
  void wait_met(const Instruction& wait, Clock& awaited);
  void store(const Act& act, uint32_t value);
  void load(const event::CoreLoad& load);
  void report_leftovers(FindingLog& log) const;

 private:
  struct Count {
    Touch touch;
    Ref<const SharedClock> released;  // With that of every earlier one in its list.
  };
  using Counts = std::deque<Count>;
  struct Semaphore {
    uint32_t value = 0;
    uint32_t maximum = 0;
    Count init;
    Counts posts;
    Counts gets;
    Touch lost_get;          // Found it at zero, and no post has followed yet.
    Touch waits_on_maximum;  // Before any SEMINIT.
    std::array<std::array<Ref<const SharedClock>, 2>, kCores> polled;
  };

  void initialise(const Act& act, unsigned index);
  void post(const Act& act, unsigned index);
  void get(const Act& act, unsigned index);
  // The last post and the last get that a waiter can rely on.
  template <typename Passes>
  static std::array<Ref<const SharedClock>, 2> needed(const Semaphore& semaphore,
                                                      const Clock& clock, Passes passes);
  void report(const Hazard& hazard, unsigned index, const Party& first, const Party& second);

  NodeOrder& node_;
  std::array<Semaphore, 8> semaphores_;
  MutexOrder mutexes_{node_};
};

}  // namespace tensim::check
