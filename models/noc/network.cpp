#include "models/noc/network.hpp"

#include <algorithm>

namespace tensim {

Network::Network(const sc_core::sc_module_name& name, const ChipDescription& chip, Deliver deliver)
    : sc_module(name),
      floorplan_(chip),
      parameters_(chip.noc),
      deliver_(std::move(deliver)),
      routers_(kNocs * floorplan_.places()) {}

// Data takes at least one hop to another tile. A tile's packet to itself takes none, but competes
// for the last link, so it must be announced in time.
Cycle Network::lookahead() const {
  const NocParameters& noc = parameters_;
  return noc.injection_latency + noc.ejection_latency +
         std::min({noc.hop_latency, noc.request_latency, noc.response_latency});
}

Network::Router& Network::router(unsigned noc, GridPoint place) {
  return routers_[floorplan_.index_of(place) * kNocs + noc];
}

Cycle Network::book(const Packet& packet, GridPoint place, Link link, Cycle earliest) {
  Cycle& free_at = router(packet.noc, place).free_at[link];
  const Cycle start = std::max(earliest, free_at);
  free_at = start + 1 + packet.data_flits;
  return start;
}

Cycle Network::send(std::shared_ptr<const Packet> packet, Cycle earliest) {
  const GridPoint source = packet->source;
  const Cycle start = book(*packet, source, from_tile, earliest);
  const uint64_t rank = uint64_t{floorplan_.index_of(source) * kNocs + packet->noc} << 48 |
                        router(packet->noc, source).packets_sent++;
  delay({start + parameters_.injection_latency, rank, std::move(packet), source, Leg::approach});
  return start;
}

void Network::delay(Header&& header) {
  delayed_.push_back(std::move(header));
  std::push_heap(delayed_.begin(), delayed_.end(), std::greater());
}

Network::Header Network::take_earliest() {
  if (delayed_.empty() || (!flowing_.empty() && delayed_.front() > flowing_.front())) {
    Header header = std::move(flowing_.front());
    flowing_.pop_front();
    return header;
  }
  std::pop_heap(delayed_.begin(), delayed_.end(), std::greater());
  Header header = std::move(delayed_.back());
  delayed_.pop_back();
  return header;
}

void Network::deliver_until(Cycle end) {
  route_until(end - std::min<Cycle>(end, parameters_.ejection_latency));
}

void Network::route_until(Cycle end) {
  while (next_due() < end) {
    Header header = take_earliest();
    idle_from_ = header.cycle + 1;
    route(std::move(header));
  }
}

void Network::route(Header&& header) {
  const Packet& packet = *header.packet;
  const bool y_first = packet.multicast ? packet.multicast->y_first : packet.noc == 1;
  const Link major = y_first ? along_y : along_x;
  const Link minor = y_first ? along_x : along_y;
  if (header.leg == Leg::approach && header.at != packet.to.place) {
    const bool lined_up =
        y_first ? header.at.y == packet.to.place.y : header.at.x == packet.to.place.x;
    hop(std::move(header), lined_up ? minor : major);
  } else if (packet.multicast) {
    spread(std::move(header), major, minor);
  } else {
    eject(std::move(header));
  }
}

// The header is at a router within its rectangle.
void Network::spread(Header&& header, Link major, Link minor) {
  const Packet::Multicast& multicast = header.packet->multicast.value();
  const auto goes_on = [&](Link link) {
    return link == along_x ? header.at.x != multicast.last.x : header.at.y != multicast.last.y;
  };
  if (header.leg != Leg::across && goes_on(minor)) {
    header.leg = Leg::edge;
    hop(Header(header), minor);
  }
  if (goes_on(major)) {
    header.leg = Leg::across;
    hop(Header(header), major);
  }
  if (floorplan_.kind_at(header.at) == TileKind::tensix &&
      (multicast.includes_source || header.at != header.packet->source)) {
    eject(std::move(header));
  }
}

// NoC 0 flows towards higher coordinates, and NoC 1 towards lower ones.
void Network::hop(Header&& header, Link link) {
  const Cycle start = book(*header.packet, header.at, link, header.cycle);
  const bool waited = start != header.cycle;
  header.cycle = start + parameters_.hop_latency;
  unsigned& coordinate = link == along_x ? header.at.x : header.at.y;
  const unsigned last = (link == along_x ? floorplan_.columns() : floorplan_.rows()) - 1;
  if (header.packet->noc == 0) {
    coordinate = coordinate == last ? 0 : coordinate + 1;
  } else {
    coordinate = coordinate == 0 ? last : coordinate - 1;
  }
  if (waited) return delay(std::move(header));
  flowing_.push_back(std::move(header));
}

void Network::eject(Header&& header) {
  const Cycle start =
      book(*header.packet, header.at, to_tile, header.cycle + header.packet->lateness);
  deliver_({start + parameters_.ejection_latency, header.at, std::move(header.packet)});
}

}  // namespace tensim
