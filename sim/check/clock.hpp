// Vector clocks: what an agent knows to have happened, anywhere on the chip.
#pragma once

#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <vector>

#include "sim/check/lanes.hpp"

namespace tensim::check {

// A tile or a DRAM channel, by its place in the floorplan.
using NodeId = uint16_t;
inline constexpr NodeId kHost = 0xFFFF;

template <typename T>
using Ref = boost::intrusive_ptr<T>;
template <typename T>
using Counted = boost::intrusive_ref_counter<T, boost::thread_safe_counter>;

struct Epoch {
  Time time = 0;  // Zero is known to everybody.
  NodeId node = 0;
  Lane lane = 0;
};

using Times = std::array<Time, kLanes>;

// The lanes of its own tile are held by value. Those of other tiles change only with a signal over
// the NoC or from the host, so clocks share them until then.
class Clock {
 public:
  explicit Clock(NodeId node) : node_(node) {}

  NodeId node() const { return node_; }
  Time operator[](Lane lane) const { return own_[lane]; }
  void raise(Lane lane, Time time) { own_[lane] = std::max(own_[lane], time); }
  void forget(Lane lane) { own_[lane] = 0; }

  bool knows(NodeId node, Lane lane, Time time) const {
    return time <= (node == node_ ? own_[lane] : time_elsewhere(node, lane));
  }
  bool knows(const Epoch& epoch) const { return knows(epoch.node, epoch.lane, epoch.time); }

  void join(const Clock& other);
  void learn(const Epoch& epoch);

 private:
  struct Block : Counted<Block> {
    explicit Block(const Times& times);
    Times times;
    Time sum;  // A block can cover only those whose sum is no greater.
  };
  struct Elsewhere : Counted<Elsewhere> {
    std::vector<Ref<const Block>> nodes;
    uint64_t serial = 0;  // Changes with the contents.
    // The serial of another that has nothing to add. Tiles on any thread may note one.
    mutable std::atomic<uint64_t> covers = 0;

    bool is_known_to_cover(const Elsewhere& other) const {
      return covers.load(std::memory_order_relaxed) == other.serial;
    }
    void note_that_it_covers(uint64_t other) const {
      covers.store(other, std::memory_order_relaxed);
    }
  };

  const Block* block_of(NodeId node) const {
    return elsewhere_ && node < elsewhere_->nodes.size() ? elsewhere_->nodes[node].get() : nullptr;
  }
  Time time_elsewhere(NodeId node, Lane lane) const {
    const Block* block = block_of(node);
    return block != nullptr ? block->times[lane] : 0;
  }
  static Ref<const Block> joined(const Block* first, const Block* second);
  void join_elsewhere(const Ref<Elsewhere>& other);
  void join_block(NodeId node, const Times& times);
  void set_block(NodeId node, Ref<const Block> block);

  Times own_{};
  Ref<Elsewhere> elsewhere_;
  NodeId node_;
};

struct SharedClock : Counted<SharedClock>, Clock {
  explicit SharedClock(const Clock& clock) : Clock(clock) {}
};

inline Ref<const SharedClock> share(const Clock& clock) { return new SharedClock(clock); }

// A core's clock at one of its stores. Only two of its lanes move often, so stores share the rest.
struct Release {
  Ref<const SharedClock> base;
  CoreId core = CoreId::brisc;
  Time started = 0;
  Time landed_in_l1 = 0;

  void raise_own_lanes(Clock& clock) const {
    clock.raise(lane_of(core), started);
    clock.raise(lane_of(core, CoreLane::l1), landed_in_l1);
  }
  void teach(Clock& clock) const {
    if (base->node() != clock.node()) return clock.join(whole());
    clock.join(*base);
    raise_own_lanes(clock);
  }
  Clock whole() const {
    Clock clock = *base;
    raise_own_lanes(clock);
    return clock;
  }
};

}  // namespace tensim::check
