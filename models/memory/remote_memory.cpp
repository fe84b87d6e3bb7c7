#include "models/memory/remote_memory.hpp"

#include "models/common/fault.hpp"

namespace tensim {

RemoteMemory::RemoteMemory(const sc_core::sc_module_name& name, const ChipDescription& chip,
                           const RemoteMemoryParameters& parameters, uint64_t bytes,
                           std::unique_ptr<AddressSpace> contents)
    : sc_module(name),
      noc_(chip.noc),
      parameters_(parameters),
      pace_(chip, parameters, bytes),
      controllers_(parameters.controllers),
      contents_(std::move(contents)) {
  Node::agenda_.add(*this);
}

void RemoteMemory::read(uint64_t address, std::span<uint8_t> bytes) {
  contents_->read(address, bytes);
}

void RemoteMemory::write(uint64_t address, std::span<const uint8_t> bytes) {
  contents_->write(address, bytes);
  if (std::exchange(interrupts_, false)) Node::agenda_.interrupt();
}

void RemoteMemory::expect(Arrival arrival) {
  wake_at(arrival.header_at);
  arriving_.push({arrival.header_at, arriving_.added++, std::move(arrival)});
}

Cycle RemoteMemory::step(Cycle now) {
  for (; arriving_.next_due() <= now; arriving_.pop()) schedule(arriving_.top().arrival, now);
  for (; scheduled_.next_due() <= now; scheduled_.pop()) {
    const Task& task = scheduled_.top();
    try {
      serve(task, now);
    } catch (const Fault& fault) {
      throw task.arrival.packet->blamed_for(fault, task.arrival.place);
    }
  }
  // It is not idle while it has buffered writes to work off.
  return std::min(
      {arriving_.next_due(), scheduled_.next_due(), busy_until_ > now ? busy_until_ : kNever});
}

// A read takes its data as its turn starts, and a write lands once the rest of its turn fits in
// the write buffer. Neither overtakes an earlier request.
void RemoteMemory::schedule(const Arrival& arrival, Cycle now) {
  const Packet& packet = *arrival.packet;
  Controller& controller = controllers_[pace_.controller_at(packet.to.address)];
  const Cycle start = std::max(now + jitter_.delay(), controller.free_at);
  if (start > controller.free_at) controller.leftover_fractions = 0;
  const uint64_t fractions = controller.leftover_fractions + pace_.fractions_for(packet.length);
  const Cycle transfer_cycles = fractions / ControllerPace::kFractionsPerCycle;
  const Cycle end =
      std::max(start + parameters_.request_cycles + transfer_cycles, arrival.tail_at());
  const Cycle due =
      packet.kind == Packet::Kind::read
          ? start
          : std::max({pace_.buffered_at(end), arrival.tail_at(), controller.last_access_at});
  controller = {end, fractions % ControllerPace::kFractionsPerCycle, due};
  busy_until_ = std::max(busy_until_, end);
  scheduled_.push({due, scheduled_.added++, arrival, transfer_cycles});
}

void RemoteMemory::serve(const Task& task, Cycle now) {
  const Packet& packet = *task.arrival.packet;
  const bool reads = packet.kind == Packet::Kind::read;
  if (observer_ != nullptr) observer_->on(event::NocArrival{packet});
  if (!reads && packet.length > 0) packet.store({0, packet.length}, *this);
  if (packet.header_copy_address) throw_not_modelled("NOC_PACKET_TAG_HEADER_STORE outside L1");
  if (!packet.reply_to) return;
  std::shared_ptr<Packet> response = packet.response(task.arrival.place, noc_.flit_bytes);
  Cycle earliest = now + noc_.response_latency + parameters_.latency + jitter_.delay() +
                   (reads ? parameters_.extra_read_latency : parameters_.extra_write_latency);
  if (reads) {
    read(packet.to.address, response->data);
    // Flits leave back to back, so the first waits until the last will be ready in time.
    earliest += task.transfer_cycles - std::min<Cycle>(task.transfer_cycles, response->data_flits);
  }
  network->send(std::move(response), earliest, 0);
}

}  // namespace tensim
