// Follows NoC transfers by a note on their packets. A transfer ends with its last response; without
// one, when its data has arrived; and a multicast write, when its data has left.
#include "sim/trace/tile_watch.hpp"

namespace tensim::trace {
namespace {

struct TransferNote {
  Moment start;
  uint64_t number;
  enum class End { response, arrival, departure } end;
};

const TransferNote* note_on(const Packet& packet, const Timeline& timeline) {
  for (const auto& [owner, note] : packet.notes) {
    if (owner == &timeline) return static_cast<const TransferNote*>(note.get());
  }
  return nullptr;
}

}  // namespace

void ArrivalWatch::on(const event::NocArrival& event) {
  using End = TransferNote::End;
  const TransferNote* note = note_on(event.packet, timeline_);
  if (note != nullptr && note->end == (event.packet.is_response() ? End::response : End::arrival))
    timeline_.file({timeline_.shown(agenda_.now()), note->start.tile, PacketDone{note->number}});
}

void TileWatch::on(const event::NocStart& event) {
  using End = TransferNote::End;
  Packet& request = event.request;
  Transfer transfer{{tile_, static_cast<Lane>(kNocLanes + request.noc), shown_now()},
                    ++transfers_,
                    request.kind,
                    request.to,
                    {},
                    request.length};
  if (request.multicast) transfer.multicast_to = request.multicast->last;
  const End end = request.multicast && request.kind == Packet::Kind::write ? End::departure
                  : request.reply_to                                       ? End::response
                                                                           : End::arrival;
  request.notes.emplace_back(&timeline_, std::make_shared<TransferNote>(
                                             TransferNote{transfer.start, transfer.number, end}));
  file(TransferStart{transfer, event.packets});
}

void TileWatch::on(const event::NocSent& event) {
  const TransferNote* note = note_on(event.packet, timeline_);
  if (note == nullptr) return;
  if (note->end == TransferNote::End::departure) file(PacketDone{note->number});
  file(Release{.cause = note->start, .reasons = {StallReason::poll_noc_write}});
}

void TileWatch::on(const event::NocArrival& event) {
  timeline_.catch_up_if_due();
  arrivals_.on(event);
  const Packet& packet = event.packet;
  const TransferNote* note = note_on(packet, timeline_);
  if (note == nullptr || packet.kind == Packet::Kind::read) return;
  Release release{.cause = note->start, .address = packet.to.address, .bytes = packet.length};
  if (packet.kind == Packet::Kind::atomic) release.bytes = 4;
  if (packet.is_response()) {
    release.reasons = {packet.kind == Packet::Kind::read_response ? StallReason::poll_noc_read
                                                                  : StallReason::poll_noc_write};
  }
  file(release);
}

}  // namespace tensim::trace
