#include "models/memory/remote_memory.hpp"

#include "models/common/fault.hpp"
#include "models/memory/sparse_memory.hpp"

namespace tensim {

RemoteMemory::RemoteMemory(const sc_core::sc_module_name& name, const ChipDescription& chip,
                           const RemoteMemoryParameters& parameters, uint64_t bytes,
                           std::unique_ptr<AddressSpace> contents)
    : sc_module(name),
      noc_(chip.noc),
      parameters_(parameters),
      pace_(chip, parameters, bytes),
      controllers_(parameters.controllers),
      contents_(std::move(contents)),
      pages_(dynamic_cast<const SparseMemory*>(contents_.get())) {
  Node::agenda_.add(*this);
}

void RemoteMemory::read(uint64_t address, std::span<uint8_t> bytes) {
  contents_->read(address, bytes);
}

void RemoteMemory::write(uint64_t address, std::span<const uint8_t> bytes) {
  contents_->write(address, bytes);
  if (std::exchange(interrupts_, false)) Node::agenda_.interrupt();
}

inline RemoteMemory::Task& RemoteMemory::Tasks::add(Cycle due, GridPoint place, PacketRef& packet) {
  uint32_t index = size();
  Task* task = &extend();
  for (; index > 0 && rarely((*this)[index - 1].due > due); --index) {
    Task* const later = std::exchange(task, &(*this)[index - 1]);
    *later = std::move(*task);
  }
  task->due = due;
  task->place = place;
  task->packet.swap(packet);
  return *task;
}

void RemoteMemory::expect(Arrival arrival) {
  wake_at(first_chance(*arrival.packet, arrival.header_at));
  arriving_.add(arrival.header_at, arrival.place, arrival.packet);
}

// A request is not served sooner, so until then nobody can tell whether it has been scheduled.
// Jitter can: it has to be drawn in the same order under both schedulers.
inline Cycle RemoteMemory::first_chance(const Packet& packet, Cycle arrives_at) const {
  if (jitter_.on()) return arrives_at;
  const Controller& controller = controllers_[pace_.controller_at(packet.to.address)];
  return std::max(arrives_at, packet.kind == Packet::Kind::read ? controller.free_at
                                                                : controller.last_access_at);
}

Cycle RemoteMemory::step(Cycle now) {
  for (; arriving_.next_due() <= now; arriving_.pop_front()) schedule(arriving_.front());
  for (; scheduled_.next_due() <= now; scheduled_.pop_front()) serve(scheduled_.front(), now);
  // It is not idle while it has buffered writes to work off.
  Cycle due = std::min(scheduled_.next_due(), busy_until_ > now ? busy_until_ : kNever);
  for (uint32_t index = 0; index < arriving_.size() && arriving_[index].due < due; ++index)
    due = std::min(due, first_chance(*arriving_[index].packet, arriving_[index].due));
  return due;
}

// A write is split where a row ends. A short part cannot be written again at once.
Cycle RemoteMemory::start_write(Controller& controller, const Packet& write, Cycle earliest) {
  const uint64_t first = write.to.address;
  const uint64_t end = first + write.length;
  const uint64_t row = parameters_.row_bytes;
  const uint64_t last_part = std::max(first, (end - 1) / row * row);
  const bool starts_short =
      std::min(end, (first / row + 1) * row) - first <= parameters_.short_write_bytes;
  if (!starts_short && end - last_part > parameters_.short_write_bytes) return earliest;
  const uint64_t address = starts_short ? first : last_part;
  const bool repeats = std::exchange(controller.short_part_address, address) == address;
  const Cycle start = repeats ? std::max(earliest, controller.rewritable_at) : earliest;
  controller.rewritable_at = start + parameters_.rewrite_cycles;
  busy_until_ = std::max(busy_until_, controller.rewritable_at);
  return start;
}

// A read takes its data as its turn starts, and a write lands once the rest of its turn fits in
// the write buffer. Neither overtakes an earlier request.
inline void RemoteMemory::schedule(Task& task) {
  const Packet& packet = *task.packet;
  const Cycle tail_at = task.due + packet.data_flits;
  Controller& controller = controllers_[pace_.controller_at(packet.to.address)];
  Cycle start = std::max(task.due + jitter_.delay(), controller.free_at);
  if (packet.kind == Packet::Kind::write) start = start_write(controller, packet, start);
  if (start > controller.free_at) controller.leftover_fractions = 0;
  const uint64_t fractions = controller.leftover_fractions + pace_.fractions_for(packet.length);
  const Cycle transfer_cycles = fractions / ControllerPace::kFractionsPerCycle;
  const Cycle end = std::max(start + parameters_.request_cycles + transfer_cycles, tail_at);
  const Cycle due = packet.kind == Packet::Kind::read
                        ? start
                        : std::max({pace_.buffered_at(end), tail_at, controller.last_access_at});
  controller.free_at = end;
  controller.leftover_fractions = fractions % ControllerPace::kFractionsPerCycle;
  controller.last_access_at = due;
  busy_until_ = std::max(busy_until_, end);
  scheduled_.add(due, task.place, task.packet).transfer_cycles = transfer_cycles;
}

inline void RemoteMemory::serve(Task& task, Cycle now) {
  Packet& packet = *task.packet;
  const bool reads = packet.kind == Packet::Kind::read;
  if (observer_ != nullptr) observer_->on(event::NocArrival{packet});
  try {
    reads ? fetch(packet) : store(packet);
  } catch (const Fault& fault) {
    throw packet.blamed_for(fault, task.place);
  }
  if (!packet.reply_to) return task.packet.reset();
  Cycle earliest = now + noc_.response_latency + parameters_.latency + jitter_.delay() +
                   (reads ? parameters_.extra_read_latency : parameters_.extra_write_latency);
  if (reads) {
    packet.turn_round(task.place, noc_.flit_bytes);
    // Flits leave back to back, so the first waits until the last will be ready in time.
    earliest += task.transfer_cycles - std::min<Cycle>(task.transfer_cycles, packet.data_flits);
  } else {
    task.packet = packet.response(task.place, noc_.flit_bytes);
  }
  // While the answer has yet to leave, the chip is not idle anyway.
  if (network->send(std::move(task.packet), earliest, 0) >= busy_until_) busy_until_ = 0;
}

void RemoteMemory::store(const Packet& write) {
  if (write.length > 0) write.store({0, write.length}, *this);
  if (write.header_copy_address) throw_not_modelled("NOC_PACKET_TAG_HEADER_STORE outside L1");
}

// A page that is written while a packet has it must be copied whole, so short reads don't borrow.
inline void RemoteMemory::fetch(Packet& request) {
  constexpr uint32_t kShortestBorrowed = 1024;
  const uint64_t address = request.to.address;
  if (pages_ != nullptr && request.length >= kShortestBorrowed) {
    if (auto page = pages_->snapshot(address, request.length))
      return request.borrow_data(std::move(page), address % MemoryPage::kBytes);
  }
  read(address, request.own_data());
}

}  // namespace tensim
