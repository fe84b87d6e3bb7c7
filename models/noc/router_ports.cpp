// How packets enter the routers and leave them, and how multicasts spread.
#include "models/noc/routers.hpp"

namespace tensim {
namespace {

// Empty for a unicast request that leaves the choice to the hardware.
std::optional<unsigned> channel_number(const Packet& packet) {
  constexpr unsigned kMulticast = 4;
  constexpr unsigned kResponses = 6;
  if (packet.is_response()) return kResponses;
  if (packet.multicast) return packet.static_channel.value_or(kMulticast);
  return packet.static_channel;
}

}  // namespace

// The two numbers of a class are neighbours.
inline VirtualChannel* Routers::channels_numbered(unsigned number) {
  std::vector<VirtualChannel>& channels = channels_[number / 2];
  if (channels.empty()) [[unlikely]]
    channels.resize(ports_.size() * kChannelsPerRouter);
  return &channels[number % 2];
}

inline Flight& Routers::new_flight() {
  if (spare_flights_.empty()) [[unlikely]] {
    spare_flights_.push_back(flights_.emplace_back(std::make_unique<Flight>()).get());
    spare_flights_.back()->number = flights_.size() - 1;
  }
  Flight& flight = *spare_flights_.back();
  spare_flights_.pop_back();
  return flight;
}

void Routers::launch(PacketRef packet, unsigned router, Cycle start) {
  __builtin_prefetch(&ports_[router].lanes);
  const unsigned lane_index = packet->is_response() ? 1 : 0;
  const uint32_t flits = 1 + packet->data_flits;
  Flight& flight = new_flight();
  flight.ready_at = start + parameters_.injection_latency;
  const std::optional<unsigned> number = channel_number(*packet);
  flight.channels = number ? channels_numbered(*number) : nullptr;
  if (number) __builtin_prefetch(&flight.channels[tile_channel(router, false)]);
  flight.changes_channel = packet->is_response();
  flight.has_chosen_channel = !number;
  flight.sender = router;
  flight.target = router_at(packet->to.place, packet->noc);
  flight.next_channel = kChannelsPerLink * 2 * router;
  flight.flits = flits;
  flight.route = {*packet, floorplan_};
  flight.multicast = packet->multicast.has_value();
  flight.entered = false;
  flight.flits_per_buffer = std::min(flits, buffer_flits_);
  flight.span = std::clamp<uint32_t>((flits + buffer_flits_ / 2) / buffer_flits_, 1, UINT8_MAX);
  flight.first_held = flight.crossed = 0;
  // The oldest packet goes first. What a chip did before it was last idle plays no part.
  flight.rank = (start * ports_.size() + router) * 2 + lane_index;
  flight.packet = std::move(packet);
  VirtualChannel& lane = ports_[router].lanes[lane_index];
  if (!lane.add(flight)) return;
  flight.due = std::max(flight.ready_at, lane.drained_at);
  delayed_.add(flight, routed_until_);
}

// For a packet that is not in the middle of a unicast route.
[[gnu::noinline, gnu::flatten]] void Routers::advance(Flight& flight, Cycle now) {
  if (!flight.entered && !enter(flight, now)) return;
  if (flight.multicast) return spread(flight, now);
  if (flight.hops != 0) return hop(flight, now);
  const Cycle left_at = eject(flight, std::move(flight.packet), now);
  if (flight.has_chosen_channel) {
    request_channels_.release(flight.sender, flight.target, flight.flits > 1,
                              left_at + flight.flits);
  }
  finish(flight, left_at, now);
}

// Takes the channel from the tile. Returns true if the header can go on in this cycle.
bool Routers::enter(Flight& flight, Cycle now) {
  if (flight.channels == nullptr) {
    flight.channels = channels_numbered(
        request_channels_.take(flight.sender, flight.target, flight.flits > 1, now));
  }
  const unsigned index = tile_channel(flight.router(), false);
  VirtualChannel& channel = flight.channels[index];
  if (!admits(channel, flight)) return false;
  Port& port = ports_[flight.router()];
  const bool requests = flight.buffer == port.lanes.data();
  const Cycle start = std::max(now, channel.free_at);
  cross(flight, index, start, now);
  flight.entered = true;
  flight.ready_at = start;
  if (const Route& route = flight.route; !flight.multicast) {
    flight.hops = route.major != 0 ? route.major : route.minor;
    flight.later_hops = route.major != 0 ? route.minor : 0;
    const bool along_y = route.y_first == (route.major != 0);
    flight.next_channel = first_channel_of(flight.output() + (along_y ? 1 : 0));
  }
  const Cycle credit_at = start + parameters_.ejection_latency;
  if (requests && port.credits.give(credit_at, flight.flits))
    deliver_({credit_at, port.place, flight.packet, true});
  if (!channel.add(flight)) return false;
  const Cycle due = std::max(start, channel.drained_at);
  if (due > now) schedule(flight, due, now);
  return due == now;
}

// Returns the cycle in which the header leaves the router.
Cycle Routers::eject(const Flight& flight, PacketRef packet, Cycle now) {
  Port& port = ports_[flight.router()];
  VirtualChannel& channel = flight.channels[tile_channel(flight.router(), true)];
  const Cycle start =
      packet->kind == Packet::Kind::write && port.kind == TileKind::dram
          ? eject_to_dram(flight, *packet, channel.free_at, now + packet->lateness)
          : port.to_tile.take(now + packet->lateness, channel.free_at, flight.flits);
  channel.free_at = start + flight.flits;
  deliver_({start + parameters_.ejection_latency, port.place, std::move(packet)});
  return start;
}

Cycle Routers::eject_to_dram(const Flight& flight, const Packet& packet, Cycle free_at, Cycle now) {
  Port& port = ports_[flight.router()];
  auto& [pace, controllers] = dram_intakes_[floorplan_.channel_at(port.place)];
  Cycle& written_at = controllers[pace.controller_at(packet.to.address)];
  const Cycle start = port.to_tile.take(now, std::max(free_at, pace.buffered_at(written_at)),
                                        flight.flits, starved_cycles(flight, now));
  written_at = std::max(written_at, start) + dram_request_cycles_ +
               pace.fractions_for(packet.length) / ControllerPace::kFractionsPerCycle;
  return start;
}

// Beyond one flit each, the channels of a link share their buffers. DRAM takes in one write at a
// time, so the others fill up, and a channel that is left fewer flits than a round trip of the link
// needs is that much slower. The cycles are all lost before the header.
uint32_t Routers::starved_cycles(const Flight& flight, Cycle now) const {
  if (flight.flits <= buffer_flits_) return 0;
  const unsigned link = flight.path[flight.crossed - 1] / kChannelsPerLink * kChannelsPerLink;
  uint32_t shared_flits = parameters_.shared_buffer_flits;
  for (const auto& channels : std::span(channels_).first(RequestChannels::kCount / 2)) {
    for (unsigned index = link; index < link + kChannelsPerLink && !channels.empty(); ++index) {
      if (&channels[index] != flight.buffer && channels[index].drained_at > now + buffer_flits_)
        shared_flits -= std::min(shared_flits, parameters_.buffer_flits - 1);
    }
  }
  const uint32_t own_flits = std::min(1 + shared_flits, parameters_.buffer_flits);
  return flight.flits * parameters_.buffer_flits / own_flits - flight.flits;
}

// A multicast has reserved its path, so it waits only for links and holds no buffers.
void Routers::spread(Flight& flight, Cycle now) {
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
  const Port& port = ports_[flight.router()];
  if (port.kind == TileKind::tensix &&
      (flight.packet->multicast.value().includes_source || port.place != flight.packet->source)) {
    left_at = std::max(left_at, eject(flight, std::move(flight.packet), now));
  }
  finish(flight, left_at, now);
}

// Sends a copy of a multicast to the next router, and returns the cycle in which it leaves.
Cycle Routers::branch(const Flight& flight, bool along_y, Route rest, Cycle now) {
  const unsigned index = 2 * flight.router() + (along_y ? 1 : 0);
  Output& output = outputs_[index];
  VirtualChannel& channel = flight.channels[kChannelsPerLink * index];
  const Cycle start = output.link.share(now, channel.free_at, flight.flits);
  channel.free_at = start + flight.flits;
  Flight& copy = new_flight();
  copy.buffer = nullptr;
  copy.channels = flight.channels;
  copy.next_channel = output.next_channel;
  copy.flits = flight.flits;
  copy.entered = copy.multicast = true;
  copy.rank = flight.rank;
  copy.packet = flight.packet;
  copy.route = rest;
  schedule(copy, start + hop_latency_, now);
  return start;
}

void Routers::finish(Flight& flight, Cycle left_at, Cycle now) {
  if (flight.buffer != nullptr) {
    leave_buffer(flight, left_at, now);
    while (flight.first_held < flight.crossed) release_oldest(flight, now);
  }
  flight.packet.reset();
  spare_flights_.push_back(&flight);
}

}  // namespace tensim
