// How an interface unit sends requests and responses.
#include "models/noc/niu_queues.hpp"
#include "models/observe/observer.hpp"

namespace tensim {

namespace {

NocCounter counter_of_sent(const Packet& packet) {
  switch (packet.kind) {
    case Packet::Kind::read: return NocCounter::reads_sent;
    case Packet::Kind::write: return marked_or_posted(NocCounter::writes_sent_marked, packet);
    case Packet::Kind::atomic: return marked_or_posted(NocCounter::atomics_sent_marked, packet);
    case Packet::Kind::read_response: return NocCounter::read_responses_sent;
    case Packet::Kind::write_ack: return NocCounter::write_acks_sent;
    case Packet::Kind::atomic_response: break;
  }
  return NocCounter::atomic_responses_sent;
}

}  // namespace

// A command is accepted, and its buffer freed, the request latency before its turn on the link.
void Niu::serve_commands(Cycle now) {
  Command& command = commands_.front();
  if (!command.booked) {
    command_due_ = network->room_at(place_, noc_, now);
    if (command_due_ <= now) book(command, now);
    if (command_due_ > now) return;
  }

  const uint32_t length = command.booked->length;
  count_accepted(*command.booked);
  command.booked.reset();
  watchpoint_.notify();
  if (!command.request.packet) {
    busy_initiators_ &= ~(1U << command.initiator);
    commands_.pop_front();
    if (commands_.empty()) command_due_ = kNever;
    return;
  }
  Packet& rest = *command.request.packet;
  initiators_[command.initiator].advance(length);
  rest.length -= length;
  rest.to.address += length;
  if (rest.reply_to) rest.reply_to->address += length;
  if (command.request.from) *command.request.from += length;
}

inline PacketRef Niu::next_packet_of(Request& request) const {
  const uint32_t limit = Initiator::max_packet_bytes(shared_floorplan_->generation());
  if (request.packet->length <= limit) return std::move(request.packet);
  PacketRef part = Packet::make();
  static_cast<PacketHeader&>(*part) = *request.packet;
  part->notes = request.packet->notes;
  part->length = limit;
  return part;
}

[[gnu::always_inline]] inline void Niu::book(Command& command, Cycle now) {
  Request& request = command.request;
  PacketRef next = next_packet_of(request);
  Packet& packet = *next;
  if (request.from) {
    packet.count_flits(parameters_.flit_bytes);
    packet.own_data();
  }
  // A linked transaction keeps the path that its first packet reserved.
  const bool reserves = request.reserves_path && !in_linked_transaction_;
  in_linked_transaction_ = packet.linked;
  packet.lateness = jitter_.delay();
  const uint32_t reservation =
      reserves ? parameters_.path_reservation_latency +
                     parameters_.path_reservation_hop_latency * Route(packet, floorplan_).length()
               : 0;
  const uint32_t lead = reservation + l1_waits(packet);
  command.booked = {packet.length, packet.kind, packet.reply_to.has_value(),
                    packet.data_flits != 0};
  const Cycle earliest = now + parameters_.request_latency + jitter_.delay();
  const Cycle header_at = depart(std::move(next), earliest, lead, request.from);
  command_due_ = std::max(header_at - lead - parameters_.request_latency,
                          now + std::min(parameters_.command_latency, parameters_.request_latency));
}

// The cycles that reading a packet's data loses to other users of L1's banks. They are all spent
// before its header, so that its flits can follow each other.
uint32_t Niu::l1_waits(const Packet& packet) const {
  if (packet.data_flits == 0) return 0;
  uint32_t percent = noc_ == 0 ? parameters_.noc0_read_percent : parameters_.noc1_read_percent;
  if (packet.multicast ? packet.multicast->includes_source : packet.to.place == place_)
    percent = std::min(percent, parameters_.loopback_read_percent);
  return packet.data_flits * (100 - percent) / percent;
}

inline void Niu::count_accepted(Booking packet) {
  counters_.add(NocCounter::commands_accepted);
  if (packet.kind == Packet::Kind::read) counters_.add(NocCounter::reads_started);
  if (packet.kind == Packet::Kind::atomic && packet.marked)
    counters_.add(NocCounter::marked_atomics_started);
  if (packet.kind != Packet::Kind::write) return;
  counters_.add(marked_or_posted(NocCounter::writes_started_marked, packet.marked));
  if (!packet.has_data)
    counters_.add(marked_or_posted(NocCounter::writes_sent_marked, packet.marked));
}

void Niu::respond(PacketRef response, std::optional<uint64_t> from, Cycle now) {
  response->lateness = jitter_.delay();
  const Cycle earliest = now + parameters_.response_latency + jitter_.delay();
  const uint32_t lead = l1_waits(*response);
  depart(std::move(response), earliest, lead, from);
}

// Returns the cycle in which the header leaves.
[[gnu::always_inline]] inline Cycle Niu::depart(PacketRef packet, Cycle earliest, uint32_t lead,
                                                const std::optional<uint64_t>& from) {
  if (packet->data_flits == 0) {
    const NocCounter counter = counter_of_sent(*packet);
    PacketRef inline_write = packet->kind == Packet::Kind::write ? packet : nullptr;
    const Cycle header_at = network->send(std::move(packet), earliest, lead);
    leaving_headers_.add(header_at) = {counter, std::move(inline_write)};
    return header_at;
  }
  const Cycle header_at = network->send(packet, earliest, lead);
  leaving_.queue.extend() = {header_at, std::move(packet), from};
  if (leaving_.queue.size() == 1) plan_sending();
  return header_at;
}

void Niu::send_headers_before(Cycle end) {
  while (leaving_headers_.due < end) {
    const auto [counter, inline_write] = leaving_headers_.take();
    if (!inline_write) {
      counters_.add(counter);
    } else if (observer_ != nullptr) {
      observer_->on(event::NocSent{*inline_write});
    }
  }
}

// With a claim, it loads the rest of the packet now.
void Niu::plan_sending() {
  leaving_.due = leaving_.queue.empty() ? kNever : leaving_.next_flit_at();
  if (leaving_.queue.empty() || !may_run_ahead()) return;
  const std::optional<uint64_t> from = leaving_.queue.front().from;
  if (from) {
    const auto [offset, bytes] =
        leaving_.slice_until(leaving_.last_flit_at(), parameters_.flit_bytes);
    if (*from >= l1_.size() || l1_.claims().cover(*from + offset, bytes)) return;
    load(*from + offset, leaving_.packet().own_data().subspan(offset, bytes));
    l1_.claims().add(noc_, false, *this, *from + offset, bytes);
    leaving_.claimed = true;
  }
  leaving_.due = leaving_.last_flit_at();
}

// The flit of this cycle, and without a claim only that.
void Niu::send_flits(Cycle now) {
  const Body& body = leaving_.queue.front();
  Packet& packet = *body.packet;
  if (std::exchange(leaving_.claimed, false)) {
    l1_.claims().release(noc_, false);
  } else if (body.from && now > body.header_at) {
    const auto [offset, bytes] = leaving_.slice_until(now, parameters_.flit_bytes);
    load(*body.from + offset, packet.own_data().subspan(offset, bytes));
  }
  if (now == leaving_.last_flit_at()) {
    if (observer_ != nullptr && !packet.is_response()) observer_->on(event::NocSent{packet});
    counters_.add(counter_of_sent(packet));
    counters_.add(packet.is_response()
                      ? NocCounter::read_flits_sent
                      : marked_or_posted(NocCounter::write_flits_sent_marked, packet),
                  packet.data_flits);
    if (!packet.is_response())
      counters_.subtract(NocCounter::writes_leaving + packet.transaction_id);
  }
  leaving_.advance_past(now);
  plan_sending();
}

// Part of a register is taken from a read of all of it.
void Niu::load(uint64_t address, std::span<uint8_t> bytes) {
  if (address < kFirstRegisterAddress) return memory_.read(address, bytes);
  std::array<uint8_t, 4> word{};
  memory_.read(address - address % 4, word);
  std::copy_n(&word[address % 4], bytes.size(), bytes.begin());
}

}  // namespace tensim
