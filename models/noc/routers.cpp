// How headers move from router to router, and what they hold meanwhile.
#include "models/noc/routers.hpp"

namespace tensim {

Routers::Routers(const ChipDescription& chip, const Floorplan& floorplan, Network::Deliver deliver)
    : hop_latency_(chip.noc.hop_latency),
      // A slower link has more stages that hold flits.
      buffer_flits_(std::max(chip.noc.buffer_flits, chip.noc.hop_latency * 3 / 2)),
      floorplan_(floorplan),
      parameters_(chip.noc),
      dram_request_cycles_(chip.dram.request_cycles),
      deliver_(std::move(deliver)),
      request_channels_(kNocs * floorplan.places()) {
  for (const DramChannel& channel : chip.dram_channels)
    dram_intakes_.push_back(
        {{chip, chip.dram, channel.bytes}, std::vector<Cycle>(chip.dram.controllers)});
  // A tile may be ahead of its credits by a buffer, and by what it can send while one is on its
  // way.
  const Credits credits(buffer_flits_ + chip.noc.request_latency + chip.noc.injection_latency +
                        chip.noc.ejection_latency);
  ports_.reserve(kNocs * floorplan.places());
  for (unsigned router = 0; router < kNocs * floorplan.places(); ++router) {
    const unsigned noc = router / floorplan.places();
    const GridPoint place = floorplan.place_of(router % floorplan.places());
    ports_.push_back(Port{{}, place, floorplan.kind_at(place), credits});
    const GridPoint own = floorplan.mirrored_for(noc, place);
    const auto add_output = [&](GridPoint next, unsigned axis, bool wraps) {
      const unsigned output = 2 * router_at(floorplan.mirrored_for(noc, next), noc) + axis;
      outputs_.push_back({{}, static_cast<uint16_t>(kChannelsPerLink * output), wraps});
    };
    const unsigned x = (own.x + 1) % floorplan.columns();
    const unsigned y = (own.y + 1) % floorplan.rows();
    add_output({x, own.y}, 0, x == 0);
    add_output({own.x, y}, 1, y == 0);
  }
  for (Output& output : outputs_) output.next_channel = first_channel_of(output.next());
}

// Tiles run between one hop and the next, and push all this out of the host's cache.
inline void Routers::prefetch_hop(const Flight& flight) const {
  __builtin_prefetch(flight.next_due);
  __builtin_prefetch(&flight.path[flight.crossed]);
  __builtin_prefetch(flight.buffer);
  __builtin_prefetch(&outputs_[flight.output()]);
  __builtin_prefetch(&flight.channels[flight.next_channel]);
}

inline void Routers::prefetch_exit(const Flight& flight) const {
  __builtin_prefetch(flight.packet.get());
  __builtin_prefetch(&ports_[flight.router()]);
  __builtin_prefetch(&flight.channels[tile_channel(flight.router(), true)]);
}

// Within a cycle, headers that have had to wait go first.
[[gnu::flatten]] void Routers::route_until(Cycle end) {
  while (true) {
    Flight* flight = first_flowing_;
    if (flight != nullptr && flight->due < std::min(end, delayed_.next_due())) [[likely]] {
      first_flowing_ = flight->next_due;
      if (first_flowing_ == nullptr) {
        flowing_end_ = &first_flowing_;
      } else {
        prefetch_hop(*first_flowing_);
      }
    } else if (delayed_.next_due() < end) {
      flight = &delayed_.take_next();
    } else {
      break;
    }
    const Cycle now = last_work_at_ = flight->due;
    if (flight->hops != 0) [[likely]] {
      hop(*flight, now);
    } else {
      advance(*flight, now);
    }
  }
  routed_until_ = std::max(routed_until_, end);
}

// A packet that has yet to enter takes the same place as if it had only now been launched.
void Routers::schedule(Flight& flight, Cycle cycle, Cycle now) {
  flight.due = cycle;
  if (cycle != now + hop_latency_ || !flight.entered) [[unlikely]]
    return delayed_.add(flight, now);
  flight.next_due = nullptr;
  *flowing_end_ = &flight;
  flowing_end_ = &flight.next_due;
}

// The packet is the first in its buffer.
void Routers::hop(Flight& flight, Cycle now) {
  Output& output = outputs_[flight.output()];
  unsigned index = flight.next_channel;
  if (const VirtualChannel& own = flight.channels[index]; !has_room(own) || own.free_at > now)
      [[unlikely]] {
    if (flight.changes_channel && prefers(flight.channels[index ^ 1], own, flight))
      flight.next_channel = index ^= 1;
  }
  VirtualChannel& channel = flight.channels[index];
  if (!admits(channel, flight)) return;
  const Cycle start = output.link.share(now, channel.free_at, flight.flits);
  cross(flight, index, start, now);
  if (--flight.hops != 0) [[likely]] {
    flight.next_channel = output.next_channel | index % kChannelsPerLink;
  } else {
    flight.hops = std::exchange(flight.later_hops, 0);
    flight.next_channel = first_channel_of(output.next() ^ 1) | index % 2;
    if (flight.hops == 0) prefetch_exit(flight);
  }
  flight.ready_at = start + hop_latency_;
  if (channel.add(flight)) schedule(flight, std::max(flight.ready_at, channel.drained_at), now);
}

bool Routers::has_room(const VirtualChannel& channel) const {
  return channel.waiting == VirtualChannel::kNobody && channel.held_flits < buffer_flits_;
}

// Having chosen to wait for a channel, a packet stays with it.
bool Routers::prefers(const VirtualChannel& other, const VirtualChannel& own,
                      const Flight& flight) const {
  if (has_room(own)) return has_room(other) && other.free_at < own.free_at;
  if (own.waiting == VirtualChannel::kNobody) return has_room(other);
  return own.waiting != flight.number && other.waiting == VirtualChannel::kNobody;
}

// If not, the packet waits until it is called.
bool Routers::admits(VirtualChannel& channel, Flight& flight) {
  if (has_room(channel)) [[likely]]
    return true;
  return admits_in_turn(channel, flight);
}

// Each input has at most one packet that waits, so serving them in order is round-robin
// arbitration.
[[gnu::noinline]] bool Routers::admits_in_turn(VirtualChannel& channel, Flight& flight) {
  if (channel.waiting == flight.number) {
    channel.waiting = flight.next_waiting;
    return true;
  }
  uint32_t* end = &channel.waiting;
  while (*end != VirtualChannel::kNobody) end = &flights_[*end]->next_waiting;
  *end = flight.number;
  flight.next_waiting = VirtualChannel::kNobody;
  return false;
}

void Routers::cross(Flight& flight, unsigned channel_index, Cycle start, Cycle now) {
  VirtualChannel& channel = flight.channels[channel_index];
  channel.free_at = start + flight.flits;
  channel.held_flits += flight.flits_per_buffer;
  if (channel.waiting != VirtualChannel::kNobody) [[unlikely]]
    call_waiting(channel, now);
  leave_buffer(flight, start, now);
  if (flight.crossed - flight.first_held == flight.span) release_oldest(flight, now);
  flight.path[flight.crossed++] = channel_index;
}

// The header goes on at `start`.
void Routers::leave_buffer(Flight& flight, Cycle start, Cycle now) {
  VirtualChannel& buffer = *flight.buffer;
  buffer.drained_at = start + flight.flits;
  buffer.remove_first();
  if (buffer.first != nullptr) [[unlikely]]
    schedule(*buffer.first, std::max(buffer.first->ready_at, buffer.drained_at), now);
  if (start != flight.ready_at) [[unlikely]]
    hold_back_tail(flight, start);
}

// The header has waited, and so have the flits that found no room ahead.
void Routers::hold_back_tail(const Flight& flight, Cycle start) {
  uint32_t flits_behind = flight.flits;
  for (unsigned hop = flight.crossed; hop > flight.first_held; --hop) {
    VirtualChannel& held = flight.channels[flight.path[hop - 1]];
    flits_behind -= std::min(flits_behind, buffer_flits_);
    if (held.held_flits >= buffer_flits_)
      held.free_at = std::max(held.free_at, start + flits_behind);
  }
}

void Routers::release_oldest(Flight& flight, Cycle now) {
  VirtualChannel& channel = flight.channels[flight.path[flight.first_held++]];
  const uint32_t held_flits = channel.held_flits;
  channel.held_flits -= flight.flits_per_buffer;
  if (channel.waiting != VirtualChannel::kNobody && held_flits >= buffer_flits_) [[unlikely]]
    call_waiting(channel, now);
}

// Lone headers follow each other without a gap, as the acknowledgements of a multicast show.
[[gnu::noinline]] void Routers::call_waiting(VirtualChannel& channel, Cycle now) {
  if (channel.held_flits >= buffer_flits_) return;
  Flight& flight = *flights_[channel.waiting];
  const uint32_t handover = flight.flits > 1 ? parameters_.handover_latency : 0;
  schedule(flight, std::max(now, channel.free_at) + handover, now);
}

}  // namespace tensim
