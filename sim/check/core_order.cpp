#include "sim/check/core_order.hpp"

namespace tensim::check {

Time CoreOrder::note_store(uint32_t address, uint32_t bytes, CoreLane region) {
  const Time time = note_push();
  Store& oldest = stores_[next_store_++ % kQueuedStores];
  emitted_ = std::max(emitted_, oldest.time);
  oldest = {address, bytes, time};
  last_store_[static_cast<unsigned>(region)] = time;
  return time;
}

void CoreOrder::note_load(uint32_t address, uint32_t bytes, CoreLane region) {
  for (const Store& store : stores_) {
    if (address < store.address + store.bytes && store.address < address + bytes)
      emitted_ = std::max(emitted_, store.time);
  }
  if (region != CoreLane::started) land(region, emitted_);
}

void CoreOrder::land(CoreLane region, Time time) {
  time = std::min(time, last_store_[static_cast<unsigned>(region)]);
  if (clock_[lane_of(id_, region)] >= time) return;
  clock_.raise(lane_of(id_, region), time);
  if (region != CoreLane::l1) base_.reset();
}

void CoreOrder::land_all_stores() {
  const Time time = note_push();
  for (const CoreLane region : {CoreLane::l1, CoreLane::registers, CoreLane::semaphores})
    land(region, time);
}

Epoch CoreOrder::pass_barrier() {
  const Lane lane = lane_of(id_, CoreLane::noc);
  const Epoch epoch{clock_[lane] + 1, clock_.node(), lane};
  learn(epoch);
  return epoch;
}

}  // namespace tensim::check
