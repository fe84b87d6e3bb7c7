// What a RISC-V core knows, and which of its stores are sure to have landed.
#pragma once

#include "sim/check/clock.hpp"

namespace tensim::check {

class CoreOrder {
 public:
  CoreOrder(NodeId node, CoreId id) : id_(id), clock_(node) {}

  const Clock& clock() const { return clock_; }
  // Loads are not counted: one belongs with the store or push that follows it. So a polling loop
  // leaves the same trace however many of its turns are simulated.
  Time load_time() const { return clock_[lane_of(id_)] + 1; }

  Time note_push() {
    clock_.raise(lane_of(id_), load_time());
    return clock_[lane_of(id_)];
  }
  Time note_store(uint32_t address, uint32_t bytes, CoreLane region);
  // A load that overlaps a store follows it out of the queue. Its answer then proves that all
  // which have left for its own region have landed.
  void note_load(uint32_t address, uint32_t bytes, CoreLane region);
  void note_fence() { emitted_ = clock_[lane_of(id_)]; }
  void land_all_stores();
  // Whether a load made now is sure to follow that store.
  bool has_emitted(Time store) const { return store <= emitted_; }

  Clock& learning() {
    base_.reset();
    return clock_;
  }
  void learn(const Epoch& epoch) {
    if (!clock_.knows(epoch)) learning().learn(epoch);
  }
  // Returns the epoch of a new NoC barrier.
  Epoch pass_barrier();

  const Ref<const SharedClock>& base() {
    if (!base_) base_ = share(clock_);
    return base_;
  }
  Release release() {
    return {base(), id_, clock_[lane_of(id_)], clock_[lane_of(id_, CoreLane::l1)]};
  }

 private:
  // Older ones have been pushed out of the store queue.
  static constexpr unsigned kQueuedStores = 4;
  struct Store {
    uint32_t address = 0;
    uint32_t bytes = 0;
    Time time = 0;
  };

  void land(CoreLane region, Time time);

  CoreId id_;
  Clock clock_;
  Ref<const SharedClock> base_;  // The clock, but for the two lanes that a Release adds.
  std::array<Store, kQueuedStores> stores_{};
  unsigned next_store_ = 0;
  Time emitted_ = 0;
  std::array<Time, kLanesPerCore> last_store_{};  // By region.
};

}  // namespace tensim::check
