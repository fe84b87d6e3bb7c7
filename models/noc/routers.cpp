// How headers move from router to router, and what they hold meanwhile.
#include "models/noc/routers.hpp"

namespace tensim {

Routers::Routers(const ChipDescription& chip, const Floorplan& floorplan, Network::Deliver deliver)
    : hop_latency_(chip.noc.hop_latency),
      // A slower link has more stages that hold flits.
      buffer_flits_(
          static_cast<int32_t>(std::max(chip.noc.buffer_flits, chip.noc.hop_latency * 3 / 2))),
      harmless_flits_(static_cast<int32_t>(chip.noc.shared_buffer_flits + 1) -
                      static_cast<int32_t>(chip.noc.buffer_flits)),
      wiring_(floorplan),
      request_lanes_(size_t{kNocs} * floorplan.places()),
      response_lanes_(request_lanes_.size()),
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
    const GridPoint place = floorplan.place_of(router % floorplan.places());
    const uint32_t read_slots = floorplan.has_cores(place) ? chip.noc.read_slots : UINT32_MAX;
    ports_.push_back(Port{{}, place, floorplan.kind_at(place), read_slots, {}, credits});
  }
}

// Within a cycle, headers that have had to wait go first.
[[gnu::flatten]] void Routers::route_until(Cycle end) {
  while (true) {
    Flight* flight = first_to_stop_flowing(std::min(end, delayed_.next_due()));
    if (flight == nullptr) {
      if (delayed_.next_due() >= end) break;
      flight = &delayed_.take_next();
    }
    last_work_at_ = flight->due;
    advance(*flight, flight->due);
  }
  routed_until_ = std::max(routed_until_, end);
}

// Turns the ring of flowing flights. Takes out and returns one that needs more than
// hop_unhindered() before `end`, if there is any.
Flight* Routers::first_to_stop_flowing(Cycle end) {
  Flight* last = last_flowing_;
  if (last == nullptr) return nullptr;
  Flight* first = last->next_due;
  for (; first->due < end; last = first, first = first->next_due) {
    // Tiles run between one hop and the next, and push all this out of the host's cache.
    __builtin_prefetch(first->next_due->next_due);
    __builtin_prefetch(first->next_due->next_channel);
    if (hop_unhindered(*first)) [[likely]]
      continue;
    last->next_due = first->next_due;
    last_flowing_ = last == first ? nullptr : last;
    return first;
  }
  last_flowing_ = last;
  return nullptr;
}

// The twin of hop() for a packet that waits for nothing, and for which nothing waits. For any other
// it changes nothing, and returns false.
bool Routers::hop_unhindered(Flight& flight) const {
  const Cycle now = flight.due;
  const Cycle next = now + hop_latency_;
  if (flight.hops == 0 || flight.ready_at != now || flight.behind != nullptr) return false;
  VirtualChannel& channel = *flight.next_channel;
  BufferedLink& link = *channel.link;
  VirtualChannel* const oldest = flight.held[flight.oldest];
  if (!has_room(channel) || channel.free_at > now || channel.first != nullptr ||
      channel.drained_at > next || !link.is_free(now, flight.cargo) ||
      link.held_flits > harmless_flits_ || (oldest != nullptr && !oldest->waiting.empty()))
    return false;

  const uint32_t flits = flight.flits;
  const int32_t flits_per_buffer = flight.flits_per_buffer;
  link.share_free(now, flight.cargo, flits);
  channel.hold(flits_per_buffer);
  if (oldest != nullptr) oldest->hold(-flits_per_buffer);
  channel.free_at = flight.buffer->drained_at = now + flits;
  flight.buffer->first = nullptr;
  flight.buffer = &channel;
  channel.first = &flight;
  flight.due = flight.ready_at = next;
  flight.replace_oldest(&channel);
  flight.steer_after(channel);
  return true;
}

// A packet that has yet to enter takes the same place as if it had only now been launched.
void Routers::schedule(Flight& flight, Cycle cycle, Cycle now) {
  flight.due = cycle;
  if (cycle != now + hop_latency_ || !flight.entered) return delayed_.add(flight, now);
  Flight* const before = std::exchange(last_flowing_, &flight);
  flight.next_due = before == nullptr ? &flight : std::exchange(before->next_due, &flight);
}

// The packet is the first in its buffer.
void Routers::hop(Flight& flight, Cycle now) {
  if (VirtualChannel& own = *flight.next_channel; !has_room(own) || own.free_at > now) {
    VirtualChannel* const twin = &own + own.to_twin;
    if (twin != &own && prefers(*twin, own, flight)) flight.next_channel = twin;
  }
  VirtualChannel& channel = *flight.next_channel;
  if (!admits(channel, flight)) return;
  Cycle start = channel.link->share(now, channel.free_at, flight.flits);
  if (channel.link->held_flits > harmless_flits_ && flight.cargo == Link::kData) [[unlikely]]
    start = std::max(start, std::max(now, channel.free_at) + starve(flight, channel));
  cross(flight, channel, start, now);
  flight.steer_after(channel);
  flight.ready_at = start + hop_latency_;
  if (channel.add(flight)) schedule(flight, std::max(flight.ready_at, channel.drained_at), now);
}

bool Routers::has_room(const VirtualChannel& channel) const {
  return channel.waiting.empty() && channel.held_flits < buffer_flits_;
}

// Having chosen to wait for a channel, a packet stays with it.
bool Routers::prefers(const VirtualChannel& other, const VirtualChannel& own,
                      const Flight& flight) const {
  if (has_room(own)) return has_room(other) && other.free_at < own.free_at;
  if (own.waiting.empty()) return has_room(other);
  return own.waiting.first != &flight && other.waiting.empty();
}

// If not, the packet waits until it is called.
bool Routers::admits(VirtualChannel& channel, Flight& flight) const {
  return has_room(channel) || channel.waiting.take_turn(flight);
}

// Returns the cycles that the packet loses, all before its header, to a pool that has run short.
// Its flits stream through all its buffers at once, so only the narrowest of them counts.
[[gnu::noinline]] uint32_t Routers::starve(Flight& flight, const VirtualChannel& channel) const {
  const uint32_t lost = cycles_lost_to_rivals(
      channel, flight.flits, [](const VirtualChannel& rival) { return rival.held_flits; });
  if (lost <= flight.starved_cycles) return 0;
  return lost - std::exchange(flight.starved_cycles, lost);
}

void Routers::cross(Flight& flight, VirtualChannel& channel, Cycle start, Cycle now) {
  channel.free_at = start + flight.flits;
  channel.hold(flight.flits_per_buffer);
  if (!channel.waiting.empty()) [[unlikely]]
    call_waiting(channel, now);
  leave_buffer(flight, start, now);
  release(flight.replace_oldest(&channel), flight, now);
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
void Routers::hold_back_tail(const Flight& flight, Cycle start) const {
  int32_t flits_behind = flight.flits;
  unsigned index = flight.oldest;
  do {
    index = (index == 0 ? flight.span : index) - 1;
    VirtualChannel* const held = flight.held[index];
    if (held == nullptr) return;
    flits_behind -= std::min(flits_behind, buffer_flits_);
    if (held->held_flits >= buffer_flits_)
      held->free_at = std::max(held->free_at, start + flits_behind);
  } while (index != flight.oldest);
}

void Routers::release(VirtualChannel* channel, const Flight& flight, Cycle now) {
  if (channel == nullptr) return;
  const bool was_full = channel->held_flits >= buffer_flits_;
  channel->hold(-flight.flits_per_buffer);
  if (!channel->waiting.empty() && was_full) [[unlikely]]
    call_waiting(*channel, now);
}

// Lone headers follow each other without a gap, as the acknowledgements of a multicast show.
[[gnu::noinline]] void Routers::call_waiting(VirtualChannel& channel, Cycle now) {
  if (channel.held_flits >= buffer_flits_) return;
  Flight& flight = *channel.waiting.first;
  const uint32_t handover = flight.cargo == Link::kData ? parameters_.handover_latency : 0;
  schedule(flight, std::max(now, channel.free_at) + handover, now);
}

}  // namespace tensim
