#include "models/noc/network.hpp"

#include <algorithm>

#include "models/noc/routers.hpp"

namespace tensim {

// A tile's end of the link to its router. Neighbours may belong to different threads.
struct alignas(64) Network::Source {
  struct Sent {
    PacketRef packet;
    Cycle header_at;
  };

  Link link;
  std::array<Cycle, 2> lane_free_at{};  // For requests, and for responses.
  std::vector<Sent> outbox;
};

Network::Network(const sc_core::sc_module_name& name, const ChipDescription& chip, Deliver deliver)
    : sc_module(name),
      floorplan_(chip),
      parameters_(chip.noc),
      routers_(std::make_unique<Routers>(chip, floorplan_, std::move(deliver))),
      sources_(kNocs * floorplan_.places()),
      senders_(sources_.size()) {}

Network::~Network() = default;

// Data takes at least one hop to another tile. A tile's packet to itself takes none, but competes
// for the last link, so it must be announced in time.
Cycle Network::lookahead() const {
  const NocParameters& noc = parameters_;
  return noc.injection_latency + noc.ejection_latency +
         std::min({noc.hop_latency, noc.request_latency, noc.response_latency});
}

[[gnu::flatten]] Cycle Network::send(PacketRef packet, Cycle earliest, uint32_t lead) {
  const unsigned router = routers_->router_at(packet->source, packet->noc);
  const uint32_t flits = 1 + packet->data_flits;
  Source& source = sources_[router];
  Cycle& lane_free_at = source.lane_free_at[packet->is_response() ? 1 : 0];
  const Cycle start = source.link.take(earliest, lane_free_at, flits, lead);
  lane_free_at = start + flits;
  if (!packet->is_response()) routers_->credits(router).spend(flits);
  if (!has_concurrent_senders_) {
    routers_->launch(std::move(packet), router, start);
    return start;
  }
  if (source.outbox.empty())
    senders_[sender_count_.fetch_add(1, std::memory_order_relaxed)] = router;
  source.outbox.push_back({std::move(packet), start});
  return start;
}

Cycle Network::room_at(GridPoint place, unsigned noc, Cycle now) {
  return routers_->credits(routers_->router_at(place, noc)).room_at(now);
}

[[gnu::noinline]] void Network::empty_outboxes() {
  const unsigned count = sender_count_.exchange(0, std::memory_order_relaxed);
  for (const unsigned router : std::span(senders_).first(count)) {
    std::vector<Source::Sent>& outbox = sources_[router].outbox;
    for (Source::Sent& sent : outbox)
      routers_->launch(std::move(sent.packet), router, sent.header_at);
    outbox.clear();
  }
}

void Network::deliver_until(Cycle end) {
  route_until(end - std::min<Cycle>(end, parameters_.ejection_latency));
}

void Network::route_until(Cycle end) {
  if (has_mail()) empty_outboxes();
  routers_->route_until(end);
}

Cycle Network::next_due() {
  if (has_mail()) empty_outboxes();
  return routers_->next_due();
}

Cycle Network::idle_from() const { return has_mail() ? kNever : routers_->idle_from(); }

}  // namespace tensim
