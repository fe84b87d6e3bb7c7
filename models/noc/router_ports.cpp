// How packets enter the routers and leave them, and how multicasts spread.
#include "models/noc/routers.hpp"

namespace tensim {
namespace {

// Empty for a unicast request that leaves the choice to the hardware.
std::optional<unsigned> channel_number(const Packet& packet) {
  if (packet.is_response()) return RouterWiring::kFirstResponseNumber;
  if (packet.multicast) return packet.static_channel.value_or(RouterWiring::kFirstMulticastNumber);
  return packet.static_channel;
}

}  // namespace

inline Flight& Routers::new_flight() {
  if (spare_flights_ == nullptr) [[unlikely]]
    return *flights_.emplace_back(std::make_unique<Flight>());
  return *std::exchange(spare_flights_, spare_flights_->next_due);
}

void Routers::launch(PacketRef packet, unsigned router, Cycle start) {
  const Packet& header = *packet;
  const unsigned lane_index = header.is_response() ? 1 : 0;
  const std::optional<unsigned> number = channel_number(header);
  const uint32_t flits = 1 + header.data_flits;
  const uint32_t buffer_flits = buffer_flits_;
  Flight& flight = new_flight();
  flight.ready_at = start + parameters_.injection_latency;
  flight.channels = number ? wiring_.channels_numbered(*number) : nullptr;
  if (number) __builtin_prefetch(&flight.channels[wiring_.from_tile(router)]);
  flight.has_chosen_channel = !number;
  flight.kind = header.kind;
  flight.multicast = header.multicast.has_value();
  flight.sender = router;
  flight.target = flight.multicast ? router : router_at(header.to.place, header.noc);
  flight.route = {header, floorplan_};
  flight.entered = false;
  flight.flits = flits;
  flight.cargo = flits == 1 ? Link::kLoneHeader : Link::kData;
  flight.flits_per_buffer = std::min(flits, buffer_flits);
  flight.span =
      std::clamp<uint32_t>((flits + buffer_flits / 2) / buffer_flits, 1, flight.held.size());
  flight.oldest = 0;
  flight.starved_cycles = 0;
  // The oldest packet goes first. What a chip did before it was last idle plays no part.
  flight.rank = (start * ports_.size() + router) * 2 + lane_index;
  flight.packet = std::move(packet);
  VirtualChannel& lane = (lane_index == 0 ? request_lanes_ : response_lanes_)[router];
  if (!lane.add(flight)) return;
  flight.due = std::max(flight.ready_at, lane.drained_at);
  delayed_.add(flight, routed_until_);
}

[[gnu::noinline, gnu::flatten]] void Routers::advance(Flight& flight, Cycle now) {
  if (!flight.entered) {
    if (!enter(flight, now)) return;
    if (hop_unhindered(flight)) return schedule(flight, flight.due, now);
  }
  if (flight.hops != 0) return hop(flight, now);
  if (flight.multicast) return spread(flight, now);
  if (flight.kind == Packet::Kind::read && !take_read_slot(flight, now)) return;
  const Cycle left_at = eject(flight, now);
  if (flight.has_chosen_channel) {
    request_channels_.release(flight.sender, flight.target, flight.cargo == Link::kData,
                              left_at + flight.flits);
  }
  finish(flight, left_at, now);
}

// Takes the channel from the tile. Returns true if the header can go on in this cycle.
bool Routers::enter(Flight& flight, Cycle now) {
  if (flight.channels == nullptr) {
    flight.channels = wiring_.channels_numbered(
        request_channels_.take(flight.sender, flight.target, flight.cargo == Link::kData, now));
  }
  VirtualChannel& channel = flight.channels[wiring_.from_tile(flight.sender)];
  if (!admits(channel, flight)) return false;
  Port& port = ports_[flight.sender];
  const bool requests = flight.buffer == &request_lanes_[flight.sender];
  const Cycle start = std::max(now, channel.free_at);
  cross(flight, channel, start, now);
  flight.entered = true;
  flight.ready_at = start;
  if (const Route& route = flight.route; !flight.multicast) {
    flight.hops = route.major != 0 ? route.major : route.minor;
    flight.later_hops = route.major != 0 ? route.minor : 0;
    const bool along_y = route.y_first == (route.major != 0);
    flight.next_channel = along_y ? channel.round_corner : channel.straight_on;
  }
  if (flight.kind == Packet::Kind::read_response) free_read_slot(port, start, now);
  const Cycle credit_at = start + parameters_.ejection_latency;
  if (requests && port.credits.give(credit_at, flight.flits))
    deliver_({credit_at, port.place, flight.packet, true});
  if (!channel.add(flight)) return false;
  const Cycle due = std::max(start, channel.drained_at);
  if (due > now) schedule(flight, due, now);
  return due == now;
}

// A tile works on only so many reads, each until its response has entered the network. The others
// wait in their buffers, in front of whatever follows them.
bool Routers::take_read_slot(Flight& flight, Cycle now) {
  Port& port = ports_[flight.target];
  WaitingLine& line = port.waiting_reads;
  if ((port.free_read_slots == 0 || !line.empty()) && !line.take_turn(flight)) return false;
  if (--port.free_read_slots != 0 && !line.empty()) schedule(*line.first, now, now);
  return true;
}

void Routers::free_read_slot(Port& port, Cycle at, Cycle now) {
  if (port.free_read_slots++ == 0 && !port.waiting_reads.empty())
    schedule(*port.waiting_reads.first, at, now);
}

// Hands the packet over, and returns the cycle in which its header leaves the router.
Cycle Routers::eject(Flight& flight, Cycle now) {
  Port& port = ports_[flight.target];
  VirtualChannel& channel = flight.channels[wiring_.to_tile(flight.target)];
  const Cycle ready_at = now + flight.packet->lateness;
  const Cycle start = flight.kind == Packet::Kind::write && port.kind == TileKind::dram
                          ? eject_to_dram(flight, channel.free_at, ready_at)
                          : port.to_tile.take(ready_at, channel.free_at, flight.flits);
  channel.free_at = start + flight.flits;
  deliver_({start + parameters_.ejection_latency, port.place, std::move(flight.packet)});
  return start;
}

// DRAM takes in one write at a time, so those on other channels wait with their buffers full.
[[gnu::noinline]] Cycle Routers::eject_to_dram(const Flight& flight, Cycle free_at, Cycle now) {
  const auto held_by = [&](const VirtualChannel& rival) {
    return rival.drained_at > now + buffer_flits_ ? buffer_flits_ : 0;
  };
  const uint32_t starved = flight.flits > buffer_flits_
                               ? cycles_lost_to_rivals(*flight.buffer, flight.flits, held_by)
                               : 0;
  const Packet& packet = *flight.packet;
  Port& port = ports_[flight.target];
  auto& [pace, controllers] = dram_intakes_[floorplan_.channel_at(port.place)];
  Cycle& written_at = controllers[pace.controller_at(packet.to.address)];
  const Cycle start = port.to_tile.take(now, std::max(free_at, pace.buffered_at(written_at)),
                                        flight.flits, starved);
  written_at = std::max(written_at, start) + dram_request_cycles_ +
               pace.fractions_for(packet.length) / ControllerPace::kFractionsPerCycle;
  return start;
}

// A multicast has reserved its path, so it waits only for links and holds no buffers.
[[gnu::noinline]] void Routers::spread(Flight& flight, Cycle now) {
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
  const Port& port = ports_[flight.target];
  if (port.kind == TileKind::tensix &&
      (flight.packet->multicast.value().includes_source || port.place != flight.packet->source)) {
    left_at = std::max(left_at, eject(flight, now));
  }
  finish(flight, left_at, now);
}

// Sends a copy of a multicast to the next router, and returns the cycle in which it leaves.
Cycle Routers::branch(const Flight& flight, bool along_y, Route rest, Cycle now) {
  VirtualChannel& channel = flight.channels[wiring_.to_neighbour(flight.target, along_y)];
  const Cycle start = channel.link->share(now, channel.free_at, flight.flits);
  channel.free_at = start + flight.flits;
  Flight& copy = new_flight();
  copy.buffer = nullptr;
  copy.channels = flight.channels;
  copy.target = wiring_.neighbour_of(flight.target, along_y);
  copy.flits = flight.flits;
  copy.kind = flight.kind;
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
    for (unsigned left = flight.span; left != 0; --left)
      release(flight.replace_oldest(nullptr), flight, now);
  }
  flight.packet.reset();
  flight.next_due = std::exchange(spare_flights_, &flight);
}

}  // namespace tensim
