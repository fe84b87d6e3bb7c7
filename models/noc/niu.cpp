#include "models/noc/niu.hpp"

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/noc/atomics.hpp"
#include "models/observe/observer.hpp"

namespace tensim {
namespace {

using Kind = Packet::Kind;

// The counter of marked requests, or its twin for posted ones.
NocCounter marked_or_posted(NocCounter marked, const Packet& request) {
  return request.reply_to ? marked : marked + 1;
}

}  // namespace

Niu::Niu(const sc_core::sc_module_name& name, const ChipDescription& chip, GridPoint place,
         unsigned noc, AddressSpace& memory, const L1Memory& l1)
    : sc_module(name),
      floorplan_(chip),
      parameters_(chip.noc),
      layout_(chip.generation == Generation::wormhole ? Layout{0x400, 0x28, 0x50}
                                                      : Layout{0x800, 0x40, 0x60}),
      place_(place),
      noc_(noc),
      memory_(memory),
      l1_(l1),
      config_(floorplan_, place, noc) {}

template <typename Transfer>
void Niu::Traffic<Transfer>::add(Transfer&& transfer) {
  const Cycle due = transfer.header_at;
  if (transfer.packet->data_flits != 0) {
    if (bodies.empty()) flit_due = due;
    return bodies.push_back(std::move(transfer));
  }
  header_due = std::min(header_due, due);
  if (headers.empty() || headers.back().header_at <= due)
    return headers.push_back(std::move(transfer));
  headers.insert(std::ranges::upper_bound(headers, due, {}, &Transfer::header_at),
                 std::move(transfer));
}

template <typename Transfer>
Transfer Niu::Traffic<Transfer>::take_header() {
  Transfer transfer = std::move(headers.front());
  headers.pop_front();
  header_due = headers.empty() ? kNever : headers.front().header_at;
  return transfer;
}

template <typename Transfer>
void Niu::Traffic<Transfer>::advance(uint32_t flits) {
  flits_done += flits;
  flit_due += flits;
  if (flits_done <= bodies.front().packet->data_flits) return;
  bodies.pop_front();
  flits_done = 0;
  flit_due = bodies.empty() ? kNever : bodies.front().header_at;
}

void Niu::expect(Arrival arrival) {
  wake_at(arrival.header_at);
  if (!arrival.is_credit) return arrivals_.add(std::move(arrival));
  commands_.front().due = arrival.header_at;
}

Cycle Niu::step(Cycle now) {
  while (arrivals_.header_due <= now) receive_header(*arrivals_.take_header().packet, now);
  if (arrivals_.flit_due <= now) receive_flits(1, now);
  if (!commands_.empty() && commands_.front().due <= now) serve_commands(now);
  while (departures_.header_due <= now) count_sent(*departures_.take_header().packet);
  if (departures_.flit_due <= now) send_flits(1);
  const Cycle other_work_at = std::min({arrivals_.header_due, departures_.header_due,
                                        commands_.empty() ? kNever : commands_.front().due});
  if (arrivals_.flits_done + departures_.flits_done != 0) run_ahead(now, other_work_at);
  return std::min({other_work_at, arrivals_.flit_due, departures_.flit_due});
}

// Moves a packet's next flits at once, while nothing can tell. Its last flit keeps its own cycle.
void Niu::run_ahead(Cycle now, Cycle other_work_at) {
  const Cycle end = std::min(alone_until(), other_work_at);
  if (end <= now + 1) return;
  const auto flits_free = [&](const auto& own, const auto& other) -> uint32_t {
    const Cycle until = std::min(end, other.flit_due);
    if (own.flits_done == 0 || until <= own.flit_due) return 0;
    return std::min<Cycle>(until - own.flit_due,
                           own.bodies.front().packet->data_flits - own.flits_done);
  };
  if (const uint32_t count = flits_free(departures_, arrivals_)) return send_flits(count);
  if (const uint32_t count = flits_free(arrivals_, departures_)) {
    const Packet& packet = *arrivals_.bodies.front().packet;
    const uint32_t first = arrivals_.flits_done - 1;
    const auto [offset, bytes] = packet.slice(first, first + count, parameters_.flit_bytes);
    if (!flit_counts_polled_ && !l1_.is_watched(packet.to.address + offset, bytes))
      receive_flits(count, now);
  }
}

// A command is accepted, and its buffer freed, the request latency before its turn on the link.
void Niu::serve_commands(Cycle now) {
  Command& command = commands_.front();
  if (!command.booked) {
    command.due = network->room_at(place_, noc_, now);
    if (command.due <= now) book(command, now);
    if (command.due > now) return;
  }

  const std::shared_ptr<Packet> packet = std::exchange(command.booked, nullptr);
  count_accepted(*packet);
  watchpoint_.notify();
  Packet& rest = command.request.packet;
  if (rest.length == packet->length) {
    busy_initiators_ &= ~(1U << command.initiator);
    commands_.pop_front();
    return;
  }
  initiators_[command.initiator].advance(packet->length);
  rest.length -= packet->length;
  rest.to.address += packet->length;
  if (rest.reply_to) rest.reply_to->address += packet->length;
  if (command.request.from) *command.request.from += packet->length;
}

void Niu::book(Command& command, Cycle now) {
  const Request& request = command.request;
  auto packet = std::make_shared<Packet>(request.packet);
  packet->length = std::min(packet->length, Initiator::max_packet_bytes(floorplan_.generation()));
  if (request.from) packet->allocate_data(parameters_.flit_bytes);
  // A linked transaction keeps the path that its first packet reserved.
  const bool reserves = request.reserves_path && !in_linked_transaction_;
  in_linked_transaction_ = packet->linked;
  packet->lateness = jitter_.delay();
  const uint32_t reservation =
      reserves ? parameters_.path_reservation_latency +
                     parameters_.path_reservation_hop_latency * Route(*packet, floorplan_).length()
               : 0;
  const uint32_t lead = reservation + l1_waits(*packet);
  const Cycle header_at =
      network->send(packet, now + parameters_.request_latency + jitter_.delay(), lead);
  departures_.add({header_at, packet, request.from});
  command.booked = std::move(packet);
  command.due = std::max(header_at - lead - parameters_.request_latency,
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

void Niu::count_accepted(const Packet& packet) {
  counters_.add(NocCounter::commands_accepted);
  if (packet.kind == Kind::read) counters_.add(NocCounter::reads_started);
  if (packet.kind == Kind::atomic && packet.reply_to)
    counters_.add(NocCounter::marked_atomics_started);
  if (packet.kind != Kind::write) return;
  counters_.add(marked_or_posted(NocCounter::writes_started_marked, packet));
  if (packet.data_flits == 0)
    counters_.add(marked_or_posted(NocCounter::writes_sent_marked, packet));
}

// A header goes alone, and so does a last flit.
void Niu::send_flits(uint32_t count) {
  const Departure& departure = departures_.bodies.front();
  Packet& packet = *departure.packet;
  const uint32_t flit = departures_.flits_done;
  if (flit > 0 && departure.from) {
    const auto [offset, bytes] = packet.slice(flit - 1, flit - 1 + count, parameters_.flit_bytes);
    load(*departure.from + offset, std::span(packet.data).subspan(offset, bytes));
  }
  if (flit == packet.data_flits) count_sent(packet);
  departures_.advance(count);
}

void Niu::count_sent(const Packet& packet) {
  if (observer_ != nullptr && packet.kind == Kind::write) observer_->on(event::NocSent{packet});
  switch (packet.kind) {
    case Kind::read: return counters_.add(NocCounter::reads_sent);
    case Kind::atomic:
      return counters_.add(marked_or_posted(NocCounter::atomics_sent_marked, packet));
    case Kind::write:
      if (packet.data_flits == 0) return;
      counters_.add(marked_or_posted(NocCounter::writes_sent_marked, packet));
      counters_.add(marked_or_posted(NocCounter::write_flits_sent_marked, packet),
                    packet.data_flits);
      return counters_.subtract(NocCounter::writes_leaving + packet.transaction_id);
    case Kind::read_response:
      counters_.add(NocCounter::read_responses_sent);
      return counters_.add(NocCounter::read_flits_sent, packet.data_flits);
    case Kind::write_ack: return counters_.add(NocCounter::write_acks_sent);
    case Kind::atomic_response: return counters_.add(NocCounter::atomic_responses_sent);
  }
}

// Part of a register is taken from a read of all of it.
void Niu::load(uint64_t address, std::span<uint8_t> bytes) {
  if (address < kFirstRegisterAddress) return memory_.read(address, bytes);
  std::array<uint8_t, 4> word{};
  memory_.read(address - address % 4, word);
  std::copy_n(&word[address % 4], bytes.size(), bytes.begin());
}

// A packet with no data flits.
void Niu::receive_header(const Packet& packet, Cycle now) {
  if (packet.multicast && config_.refuses_multicast()) return;
  try {
    if (observer_ != nullptr) observer_->on(event::NocArrival{packet});
    if (packet.kind != Kind::read && packet.length > 0) packet.store({0, packet.length}, memory_);
    if (packet.kind == Kind::write) {
      counters_.add(marked_or_posted(NocCounter::writes_arriving_marked, packet));
      counters_.add(marked_or_posted(NocCounter::write_flits_received_marked, packet));
    }
    finish_receiving(packet, now);
  } catch (const Fault& fault) {
    throw packet.blamed_for(fault, place_);
  }
}

// A header comes alone, and so does a last flit.
void Niu::receive_flits(uint32_t count, Cycle now) {
  const Packet& packet = *arrivals_.bodies.front().packet;
  const uint32_t flit = arrivals_.flits_done;
  const bool writes = packet.kind == Kind::write;
  if (flit == 0) {
    refusing_ = packet.multicast && config_.refuses_multicast();
    if (writes && !refusing_)
      counters_.add(marked_or_posted(NocCounter::writes_arriving_marked, packet));
  } else if (!refusing_) {
    const bool last = flit == packet.data_flits;
    try {
      if (observer_ != nullptr && last) observer_->on(event::NocArrival{packet});
      packet.store(packet.slice(flit - 1, flit - 1 + count, parameters_.flit_bytes), memory_);
      if (writes)
        counters_.add(marked_or_posted(NocCounter::write_flits_received_marked, packet), count);
      if (last) finish_receiving(packet, now);
    } catch (const Fault& fault) {
      throw packet.blamed_for(fault, place_);
    }
  }
  arrivals_.advance(count);
}

void Niu::finish_receiving(const Packet& packet, Cycle now) {
  switch (packet.kind) {
    case Kind::read: return answer_read(packet, now);
    case Kind::atomic: return perform_atomic(packet, now);
    case Kind::write:
      counters_.add(marked_or_posted(NocCounter::writes_received_marked, packet));
      if (packet.header_copy_address) {
        memory_.write(*packet.header_copy_address,
                      std::span(packet.data).first(std::min(packet.length, kL1LineBytes)));
      }
      if (packet.reply_to) respond(packet.response(place_, parameters_.flit_bytes), {}, now);
      return;
    case Kind::read_response:
      counters_.add(NocCounter::read_responses_received);
      counters_.add(NocCounter::read_flits_received, packet.data_flits);
      break;
    case Kind::write_ack: counters_.add(NocCounter::write_acks_received); break;
    case Kind::atomic_response: counters_.add(NocCounter::atomic_responses_received); break;
  }
  settle_response(packet.transaction_id);
}

void Niu::answer_read(const Packet& request, Cycle now) {
  counters_.add(NocCounter::requests_accepted);
  counters_.add(NocCounter::reads_received);
  std::shared_ptr<Packet> response = request.response(place_, parameters_.flit_bytes);
  std::optional<uint64_t> from = request.to.address;
  // These two are ordered before whatever arrives next.
  if (request.linked || request.to.address >= kFirstRegisterAddress) {
    load(request.to.address, response->data);
    from.reset();
  }
  respond(std::move(response), from, now);
}

void Niu::perform_atomic(const Packet& request, Cycle now) {
  counters_.add(NocCounter::requests_accepted);
  counters_.add(marked_or_posted(NocCounter::atomics_received_marked, request));
  const uint64_t offset = request.to.address % kL1LineBytes;
  L1Line line{};
  memory_.read(request.to.address - offset, line);
  if (request.reply_to) {
    std::shared_ptr<Packet> response = request.response(place_, parameters_.flit_bytes);
    response->length = 4;
    response->data.assign(line.begin() + offset, line.begin() + offset + 4);
    respond(std::move(response), {}, now);
  }
  apply_noc_atomic(floorplan_.generation(), request.atomic_code, request.atomic_operand, line);
  memory_.write(request.to.address - offset, line);
}

void Niu::respond(std::shared_ptr<Packet> response, std::optional<uint64_t> from, Cycle now) {
  response->lateness = jitter_.delay();
  const Cycle header_at = network->send(
      response, now + parameters_.response_latency + jitter_.delay(), l1_waits(*response));
  departures_.add({header_at, std::move(response), from});
}

}  // namespace tensim
