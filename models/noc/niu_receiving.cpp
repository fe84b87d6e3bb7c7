// What an interface unit does with the packets that reach it.
#include "models/noc/atomics.hpp"
#include "models/noc/niu_queues.hpp"
#include "models/observe/observer.hpp"

namespace tensim {
namespace {

// Enough to set the host's own prefetcher going.
void prefetch(std::span<const uint8_t> bytes) {
  for (size_t at = 0; at < std::min<size_t>(bytes.size(), 512); at += 64)
    __builtin_prefetch(&bytes[at], 0, 2);
}

}  // namespace

// A packet with no data flits.
void Niu::receive_header(const Packet& packet, Cycle now) {
  if (packet.multicast && config_.refuses_multicast()) return;
  try {
    if (observer_ != nullptr) observer_->on(event::NocArrival{packet});
    if (packet.kind != Packet::Kind::read && packet.length > 0)
      packet.store({0, packet.length}, memory_);
    if (packet.kind == Packet::Kind::write) {
      counters_.add(marked_or_posted(NocCounter::writes_arriving_marked, packet));
      counters_.add(marked_or_posted(NocCounter::write_flits_received_marked, packet));
    }
    finish_receiving(packet, now);
  } catch (const Fault& fault) {
    throw packet.blamed_for(fault, place_);
  }
}

void Niu::plan_receiving() {
  arriving_.due = arriving_.queue.empty() ? kNever : arriving_.next_flit_at();
  if (arriving_.queue.empty() || !may_be_late()) return;
  const Cycle last = arriving_.last_flit_at();
  const auto [offset, bytes] = arriving_.slice_until(last, parameters_.flit_bytes);
  const uint64_t address = arriving_.packet().to.address + offset;
  if (address >= l1_.size() || l1_.is_watched(address, bytes)) return;
  l1_.claims().add(noc_, true, *this, address, bytes);
  arriving_.claimed = true;
  prefetch(arriving_.packet().data().subspan(offset, bytes));
  arriving_.due = last;
}

// The flits of the first packet, up to the one of cycle `last`.
void Niu::receive_flits_until(Cycle last) {
  const Packet& packet = arriving_.packet();
  const Cycle header_at = arriving_.queue.front().header_at;
  const bool writes = packet.kind == Packet::Kind::write;
  if (arriving_.flits_done == 0) {
    refusing_ = packet.multicast && config_.refuses_multicast();
    if (writes && !refusing_)
      counters_.add(marked_or_posted(NocCounter::writes_arriving_marked, packet));
  }
  if (last > header_at && !refusing_) {
    const bool ends = last == arriving_.last_flit_at();
    try {
      if (observer_ != nullptr && ends) observer_->on(event::NocArrival{packet});
      packet.store(arriving_.slice_until(last, parameters_.flit_bytes), memory_);
      if (writes) {
        counters_.add(marked_or_posted(NocCounter::write_flits_received_marked, packet),
                      last + 1 - std::max(arriving_.next_flit_at(), header_at + 1));
      }
      if (ends) finish_receiving(packet, last);
    } catch (const Fault& fault) {
      throw packet.blamed_for(fault, place_);
    }
  }
  arriving_.advance_past(last);
}

void Niu::finish_receiving(const Packet& packet, Cycle now) {
  switch (packet.kind) {
    case Packet::Kind::read: return answer_read(packet, now);
    case Packet::Kind::atomic: return perform_atomic(packet, now);
    case Packet::Kind::write:
      counters_.add(marked_or_posted(NocCounter::writes_received_marked, packet));
      if (packet.header_copy_address) {
        memory_.write(*packet.header_copy_address,
                      packet.data().first(std::min(packet.length, kLineBytes)));
      }
      if (packet.reply_to) respond(packet.response(place_, parameters_.flit_bytes), {}, now);
      return;
    case Packet::Kind::read_response:
      counters_.add(NocCounter::read_responses_received);
      counters_.add(NocCounter::read_flits_received, packet.data_flits);
      break;
    case Packet::Kind::write_ack: counters_.add(NocCounter::write_acks_received); break;
    case Packet::Kind::atomic_response: counters_.add(NocCounter::atomic_responses_received); break;
  }
  settle_response(packet.transaction_id);
}

[[gnu::noinline]] void Niu::answer_read(const Packet& request, Cycle now) {
  counters_.add(NocCounter::requests_accepted);
  counters_.add(NocCounter::reads_received);
  PacketRef response = request.response(place_, parameters_.flit_bytes);
  std::optional<uint64_t> from = request.to.address;
  const std::span<uint8_t> data = response->own_data();
  // These two are ordered before whatever arrives next.
  if (request.linked || request.to.address >= kFirstRegisterAddress) {
    load(request.to.address, data);
    from.reset();
  }
  respond(std::move(response), from, now);
}

[[gnu::noinline]] void Niu::perform_atomic(const Packet& request, Cycle now) {
  counters_.add(NocCounter::requests_accepted);
  counters_.add(marked_or_posted(NocCounter::atomics_received_marked, request));
  const uint64_t offset = request.to.address % kLineBytes;
  L1Line line{};
  memory_.read(request.to.address - offset, line);
  if (request.reply_to) {
    PacketRef response = request.response(place_, parameters_.flit_bytes);
    response->length = 4;
    std::copy_n(line.begin() + offset, 4, response->own_data().begin());
    respond(std::move(response), {}, now);
  }
  apply_noc_atomic(floorplan_.generation(), request.atomic_code, request.atomic_operand, line);
  memory_.write(request.to.address - offset, line);
}

}  // namespace tensim
