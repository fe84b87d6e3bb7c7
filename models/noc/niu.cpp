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
         unsigned noc, AddressSpace& memory)
    : sc_module(name),
      floorplan_(chip),
      parameters_(chip.noc),
      layout_(chip.generation == Generation::wormhole ? Layout{0x400, 0x28, 0x50}
                                                      : Layout{0x800, 0x40, 0x60}),
      place_(place),
      noc_(noc),
      memory_(memory),
      config_(floorplan_, place, noc) {}

void Niu::expect(Arrival arrival) {
  wake_at(arrival.header_at);
  arrivals_.push_back(std::move(arrival));
}

Cycle Niu::step(Cycle now) {
  if (!arrivals_.empty() && arrivals_.front().header_at <= now) receive_flit(now);
  if (!commands_.empty()) serve_commands(now);
  if (!departures_.empty() && departures_.front().header_at <= now) send_flit(now);
  return std::min({arrivals_.empty() ? kNever : arrivals_.front().header_at,
                   commands_.empty() ? kNever : commands_.front().accepted_at,
                   departures_.empty() ? kNever : departures_.front().header_at});
}

// A command is accepted, and its buffer freed, the request latency before its turn on the link.
void Niu::serve_commands(Cycle now) {
  Command& command = commands_.front();
  if (!command.booked) book(command, now);
  if (now < command.accepted_at) return;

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
  const Cycle header_at =
      network->send(packet, now + parameters_.request_latency + jitter_.delay() +
                                (reserves ? parameters_.path_reservation_latency : 0));
  departures_.push_back({header_at, packet, request.from});
  command.booked = std::move(packet);
  command.accepted_at = header_at - parameters_.request_latency;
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

void Niu::send_flit(Cycle now) {
  const Departure& departure = departures_.front();
  Packet& packet = *departure.packet;
  const auto flit = static_cast<uint32_t>(now - departure.header_at);
  if (flit > 0 && departure.from) {
    const auto [offset, count] = packet.slice(flit - 1, parameters_.flit_bytes);
    load(*departure.from + offset, std::span(packet.data).subspan(offset, count));
  }
  if (flit < packet.data_flits) return;
  if (observer_ != nullptr && packet.kind == Kind::write) observer_->on(event::NocSent{packet});
  count_sent(packet);
  departures_.pop_front();
}

void Niu::count_sent(const Packet& packet) {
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

void Niu::receive_flit(Cycle now) {
  const Arrival& arrival = arrivals_.front();
  const Packet& packet = *arrival.packet;
  const auto flit = static_cast<uint32_t>(now - arrival.header_at);
  const bool last = flit == packet.data_flits;
  if (flit == 0) refusing_ = packet.multicast && config_.refuses_multicast();
  try {
    if (!refusing_) {
      if (observer_ != nullptr && last) observer_->on(event::NocArrival{packet});
      if (flit > 0) {
        packet.store(packet.slice(flit - 1, parameters_.flit_bytes), memory_);
      } else if (last && packet.kind != Kind::read && packet.length > 0) {
        packet.store({0, packet.length}, memory_);
      }
      if (packet.kind == Kind::write) count_write_flit(packet, flit);
      if (last) finish_receiving(packet, now);
    }
  } catch (const Fault& fault) {
    throw packet.blamed_for(fault, place_);
  }
  if (last) arrivals_.pop_front();
}

void Niu::count_write_flit(const Packet& packet, uint32_t flit) {
  if (flit == 0) counters_.add(marked_or_posted(NocCounter::writes_arriving_marked, packet));
  if (flit > 0 || packet.data_flits == 0)
    counters_.add(marked_or_posted(NocCounter::write_flits_received_marked, packet));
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
  const Cycle header_at =
      network->send(response, now + parameters_.response_latency + jitter_.delay());
  departures_.push_back({header_at, std::move(response), from});
}

}  // namespace tensim
