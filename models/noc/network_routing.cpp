// How headers move from router to router, and what they hold meanwhile.
#include <utility>

#include "models/noc/network.hpp"

namespace tensim {

// Within a cycle, headers that have had to wait go first.
void Network::route_until(Cycle end) {
  while (true) {
    const Cycle delayed_until = delayed_.empty() ? kNever : delayed_.top().cycle;
    Flight* flight = first_flowing_;
    Cycle now = delayed_until;
    if (flight != nullptr && flight->due < delayed_until) {
      now = flight->due;
      if (now >= end) return;
      first_flowing_ = flight->next_due;
    } else {
      if (now >= end) return;
      flight = delayed_.top().flight;
      delayed_.pop();
    }
    idle_from_ = now + 1;
    advance(*flight, now);
  }
}

// A packet that has yet to enter takes the same place as if send() had only now been called.
inline void Network::schedule(Flight& flight, Cycle cycle, Cycle now) {
  if (cycle != now + parameters_.hop_latency || !flight.entered)
    return delayed_.push({cycle, &flight});
  flight.due = cycle;
  flight.next_due = nullptr;
  (first_flowing_ == nullptr ? first_flowing_ : last_flowing_->next_due) = &flight;
  last_flowing_ = &flight;
}

// The packet is the first of its queue.
inline void Network::advance(Flight& flight, Cycle now) {
  if (!flight.entered && !enter(flight, now)) return;
  if (flight.multicast) return spread(flight, now);
  if (flight.route.major != 0 || flight.route.minor != 0) return hop(flight, now);
  finish(flight, eject(flight, now), now);
}

// Takes the channel from the tile. Returns true if the header can go on in this cycle.
bool Network::enter(Flight& flight, Cycle now) {
  const unsigned index = flight.router * Flight::kPorts + Flight::from_tile;
  VirtualChannel& channel = flight.channels[index];
  if (!admits(channel, flight)) return false;
  const Cycle start = std::max(now, channel.free_at);
  cross(flight, index, start, now);
  flight.entered = true;
  flight.ready_at = start;
  if (!flight.packet->is_response()) {
    Source& source = sources_[flight.router];
    const Cycle credit_at = start + parameters_.ejection_latency;
    source.credits.push_back({credit_at, flight.flits});
    if (std::exchange(source.awaits_credit, false))
      deliver_({credit_at, flight.packet->source, flight.packet, true});
  }
  if (!channel.queue.add(flight)) return false;
  const Cycle due = std::max(start, channel.queue.drained_at);
  if (due > now) schedule(flight, due, now);
  return due == now;
}

inline void Network::hop(Flight& flight, Cycle now) {
  Route& route = flight.route;
  const bool along_y = route.y_first == (route.major != 0);
  Router::Output& output = routers_[flight.router].outputs[along_y ? 1 : 0];
  const bool wrapped = flight.wrapped || output.wraps;
  const unsigned index = flight.router * Flight::kPorts +
                         (along_y ? Flight::along_y : Flight::along_x) + (wrapped ? 1 : 0);
  VirtualChannel& channel = flight.channels[index];
  if (!admits(channel, flight)) return;
  const Cycle start = output.link.share(now, channel.free_at, flight.flits);
  cross(flight, index, start, now);
  const unsigned hops_left = --(route.major != 0 ? route.major : route.minor);
  flight.wrapped = wrapped && hops_left != 0;
  // Tiles run between one hop and the next, and push the channels out of the host's cache.
  const VirtualChannel& straight_on = (&channel)[(output.next - flight.router) * Flight::kPorts];
  __builtin_prefetch(&straight_on.free_at);
  __builtin_prefetch(&straight_on.queue.drained_at);
  flight.router = output.next;
  flight.ready_at = start + parameters_.hop_latency;
  if (channel.queue.add(flight))
    schedule(flight, std::max(flight.ready_at, channel.queue.drained_at), now);
}

// Returns the cycle in which the header leaves the router.
Cycle Network::eject(Flight& flight, Cycle now) {
  Router& router = routers_[flight.router];
  VirtualChannel& channel = flight.channels[flight.router * Flight::kPorts + Flight::to_tile];
  const Packet& packet = *flight.packet;
  const Cycle start =
      packet.kind == Packet::Kind::write && floorplan_.kind_at(router.place) == TileKind::dram
          ? eject_to_dram(flight, channel.free_at, now + packet.lateness)
          : router.to_tile.take(now + packet.lateness, channel.free_at, flight.flits);
  channel.free_at = start + flight.flits;
  deliver_({start + parameters_.ejection_latency, router.place, std::move(flight.packet)});
  return start;
}

Cycle Network::eject_to_dram(const Flight& flight, Cycle channel_free_at, Cycle now) {
  Router& router = routers_[flight.router];
  auto& [pace, controllers] = dram_intakes_[floorplan_.channel_at(router.place)];
  Cycle& written_at = controllers[pace.controller_at(flight.packet->to.address)];
  const Cycle start = router.to_tile.take(
      now, std::max(channel_free_at, pace.buffered_at(written_at)), flight.flits);
  written_at = std::max(written_at, start) + dram_request_cycles_ +
               pace.fractions_for(flight.packet->length) / ControllerPace::kFractionsPerCycle;
  return start;
}

// A multicast has reserved its path, so it waits only for links and holds no buffers.
void Network::spread(Flight& flight, Cycle now) {
  Route rest = flight.route;
  const bool y_first = rest.y_first;
  if (rest.major != 0 || rest.minor != 0) {
    const bool along_y = y_first == (rest.major != 0);
    --(rest.major != 0 ? rest.major : rest.minor);
    return finish(flight, branch(flight, along_y, rest, now), now);
  }
  Cycle left_at = now;
  if (rest.edge != 0) {
    --rest.edge;
    left_at = branch(flight, !y_first, rest, now);
  }
  if (rest.across != 0) {
    rest.edge = 0;
    --rest.across;
    left_at = std::max(left_at, branch(flight, y_first, rest, now));
  }
  const GridPoint place = routers_[flight.router].place;
  if (floorplan_.kind_at(place) == TileKind::tensix &&
      (flight.packet->multicast.value().includes_source || place != flight.packet->source)) {
    left_at = std::max(left_at, eject(flight, now));
  }
  finish(flight, left_at, now);
}

// Sends a copy of a multicast to the next router, and returns the cycle in which it leaves.
Cycle Network::branch(const Flight& flight, bool along_y, Route rest, Cycle now) {
  Router::Output& output = routers_[flight.router].outputs[along_y ? 1 : 0];
  VirtualChannel& channel =
      flight
          .channels[flight.router * Flight::kPorts + (along_y ? Flight::along_y : Flight::along_x)];
  const Cycle start = output.link.share(now, channel.free_at, flight.flits);
  channel.free_at = start + flight.flits;
  Flight& copy = new_flight() = flight;
  copy.queue = nullptr;
  copy.router = output.next;
  copy.route = rest;
  schedule(copy, start + parameters_.hop_latency, now);
  return start;
}

void Network::finish(Flight& flight, Cycle left_at, Cycle now) {
  if (flight.queue != nullptr) {
    leave_queue(flight, left_at, now);
    while (flight.first_held < flight.crossed) release_oldest(flight, now);
  }
  flight.packet.reset();
  spare_flights_.push_back(&flight);
}

// If not, the packet waits until it is called. Each input has at most one that waits, so serving
// them in order is round-robin arbitration.
inline bool Network::admits(VirtualChannel& channel, Flight& flight) const {
  if (channel.waiting == nullptr && channel.held_flits < buffer_flits_) return true;
  if (channel.waiting == &flight) {
    channel.waiting = flight.next_waiting;
    return true;
  }
  Flight** end = &channel.waiting;
  while (*end != nullptr) end = &(*end)->next_waiting;
  *end = &flight;
  flight.next_waiting = nullptr;
  return false;
}

inline void Network::cross(Flight& flight, unsigned channel_index, Cycle start, Cycle now) {
  VirtualChannel& channel = flight.channels[channel_index];
  channel.free_at = start + flight.flits;
  channel.held_flits += flight.flits_per_buffer;
  call_waiting(channel, now);
  leave_queue(flight, start, now);
  if (flight.crossed - flight.first_held == flight.span) release_oldest(flight, now);
  flight.path[flight.crossed++] = channel_index;
}

// The header goes on at `start`. If it has waited, so have the flits that found no room ahead.
inline void Network::leave_queue(Flight& flight, Cycle start, Cycle now) {
  FlightQueue& queue = *flight.queue;
  queue.drained_at = start + flight.flits;
  queue.first = flight.behind;
  if (queue.first != nullptr)
    schedule(*queue.first, std::max(queue.first->ready_at, queue.drained_at), now);
  if (start == flight.ready_at) return;
  uint32_t flits_behind = flight.flits;
  for (unsigned hop = flight.crossed; hop > flight.first_held; --hop) {
    VirtualChannel& held = flight.channels[flight.path[hop - 1]];
    flits_behind -= std::min(flits_behind, buffer_flits_);
    if (held.held_flits >= buffer_flits_)
      held.free_at = std::max(held.free_at, start + flits_behind);
  }
}

inline void Network::release_oldest(Flight& flight, Cycle now) {
  VirtualChannel& channel = flight.channels[flight.path[flight.first_held++]];
  const bool was_full = channel.held_flits >= buffer_flits_;
  channel.held_flits -= flight.flits_per_buffer;
  if (was_full) call_waiting(channel, now);
}

// Lone headers follow each other without a gap, as the acknowledgements of a multicast show.
inline void Network::call_waiting(VirtualChannel& channel, Cycle now) {
  if (channel.waiting == nullptr || channel.held_flits >= buffer_flits_) return;
  const uint32_t handover = channel.waiting->flits > 1 ? parameters_.handover_latency : 0;
  schedule(*channel.waiting, std::max(now, channel.free_at) + handover, now);
}

}  // namespace tensim
