// Where packets enter the network. network_routing.cpp moves them.
#include "models/noc/network.hpp"

#include <algorithm>

namespace tensim {
namespace {

// Where software leaves the choice to the hardware, it is always the first channel of the class.
unsigned channel_number(const Packet& packet) {
  constexpr unsigned kUnicast = 0;
  constexpr unsigned kMulticast = 4;
  constexpr unsigned kResponses = 6;
  if (packet.is_response()) return kResponses;
  return packet.static_channel.value_or(packet.multicast ? kMulticast : kUnicast);
}

}  // namespace

Network::Network(const sc_core::sc_module_name& name, const ChipDescription& chip, Deliver deliver)
    : sc_module(name),
      floorplan_(chip),
      parameters_(chip.noc),
      // A slower link has more stages that hold flits.
      buffer_flits_(std::max(chip.noc.buffer_flits, chip.noc.hop_latency * 3 / 2)),
      dram_request_cycles_(chip.dram.request_cycles),
      deliver_(std::move(deliver)),
      routers_(kNocs * floorplan_.places()),
      sources_(routers_.size()) {
  for (const DramChannel& channel : chip.dram_channels)
    dram_intakes_.push_back(
        {{chip, chip.dram, channel.bytes}, std::vector<Cycle>(chip.dram.controllers)});
  for (unsigned index = 0; index < routers_.size(); ++index) {
    Router& router = routers_[index];
    const unsigned noc = index / floorplan_.places();
    router.place = floorplan_.place_of(index % floorplan_.places());
    const GridPoint own = floorplan_.mirrored_for(noc, router.place);
    const auto output_to = [&](GridPoint next, bool wraps) {
      const unsigned at = router_at(floorplan_.mirrored_for(noc, next), noc);
      return Router::Output{{}, static_cast<uint16_t>(at), wraps};
    };
    const unsigned x = (own.x + 1) % floorplan_.columns();
    const unsigned y = (own.y + 1) % floorplan_.rows();
    router.outputs = {output_to({x, own.y}, x == 0), output_to({own.x, y}, y == 0)};
  }
}

// Data takes at least one hop to another tile. A tile's packet to itself takes none, but competes
// for the last link, so it must be announced in time.
Cycle Network::lookahead() const {
  const NocParameters& noc = parameters_;
  return noc.injection_latency + noc.ejection_latency +
         std::min({noc.hop_latency, noc.request_latency, noc.response_latency});
}

unsigned Network::router_at(GridPoint place, unsigned noc) const {
  return noc * floorplan_.places() + floorplan_.index_of(place);
}

VirtualChannel* Network::channels_for(const Packet& packet) {
  std::vector<VirtualChannel>& channels = channels_[channel_number(packet)];
  if (channels.empty()) channels.resize(routers_.size() * Flight::kPorts);
  return channels.data();
}

Flight& Network::new_flight() {
  if (spare_flights_.empty()) return flights_.emplace_back();
  Flight& flight = *spare_flights_.back();
  spare_flights_.pop_back();
  return flight;
}

Cycle Network::send(std::shared_ptr<const Packet> packet, Cycle earliest, uint32_t lead) {
  const unsigned router = router_at(packet->source, packet->noc);
  const unsigned lane_index = packet->is_response() ? 1 : 0;
  const uint32_t flits = 1 + packet->data_flits;
  Source& source = sources_[router];
  Source::Lane& lane = source.lanes[lane_index];
  const Cycle start = source.link.take(earliest, lane.free_at, flits, lead);
  lane.free_at = start + flits;
  if (!packet->is_response()) source.uncredited_flits += flits;

  Flight& flight = new_flight();
  flight.ready_at = start + parameters_.injection_latency;
  flight.channels = channels_for(*packet);
  flight.router = router;
  flight.flits = flits;
  flight.route = {*packet, floorplan_};
  flight.multicast = packet->multicast.has_value();
  flight.entered = flight.wrapped = false;
  flight.flits_per_buffer = std::min(flits, buffer_flits_);
  flight.span = std::max(1U, (flits + buffer_flits_ / 2) / buffer_flits_);
  flight.first_held = flight.crossed = 0;
  // The oldest packet goes first. What a chip did before it was last idle plays no part.
  flight.rank = (start * routers_.size() + router) * 2 + lane_index;
  flight.packet = std::move(packet);
  if (lane.queue.add(flight))
    delayed_.push({std::max(flight.ready_at, lane.queue.drained_at), &flight});
  return start;
}

// A tile may be ahead of its credits by a buffer, and by what it can send while one is on its way.
Cycle Network::room_at(GridPoint place, unsigned noc, Cycle now) {
  Source& source = sources_[router_at(place, noc)];
  const uint32_t allowance = buffer_flits_ + parameters_.request_latency +
                             parameters_.injection_latency + parameters_.ejection_latency;
  std::erase_if(source.credits, [&](const Source::Credit& credit) {
    if (credit.arrives_at <= now) source.uncredited_flits -= credit.flits;
    return credit.arrives_at <= now;
  });
  source.awaits_credit = source.uncredited_flits >= allowance && source.credits.empty();
  if (source.uncredited_flits < allowance) return now;
  return source.awaits_credit ? kNever : source.credits.front().arrives_at;
}

void Network::deliver_until(Cycle end) {
  route_until(end - std::min<Cycle>(end, parameters_.ejection_latency));
}

}  // namespace tensim
