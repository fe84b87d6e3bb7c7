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

inline void RemoteMemory::Tasks::add(Task&& task) {
  uint32_t index = size();
  extend();
  for (; index > 0 && (*this)[index - 1].due > task.due; --index)
    (*this)[index] = std::move((*this)[index - 1]);
  (*this)[index] = std::move(task);
}

inline RemoteMemory::Task RemoteMemory::Tasks::take() {
  Task task = std::move(front());
  pop_front();
  return task;
}

void RemoteMemory::expect(Arrival arrival) {
  wake_at(first_chance(*arrival.packet, arrival.header_at));
  arriving_.add({arrival.header_at, arrival.place, std::move(arrival.packet)});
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
  while (arriving_.next_due() <= now) schedule(arriving_.take());
  while (scheduled_.next_due() <= now) {
    const Task task = scheduled_.take();
    try {
      serve(task, now);
    } catch (const Fault& fault) {
      throw task.packet->blamed_for(fault, task.place);
    }
  }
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
inline void RemoteMemory::schedule(Task&& task) {
  const Packet& packet = *task.packet;
  const Cycle tail_at = task.due + packet.data_flits;
  Controller& controller = controllers_[pace_.controller_at(packet.to.address)];
  Cycle start = std::max(task.due + jitter_.delay(), controller.free_at);
  if (packet.kind == Packet::Kind::write) start = start_write(controller, packet, start);
  if (start > controller.free_at) controller.leftover_fractions = 0;
  const uint64_t fractions = controller.leftover_fractions + pace_.fractions_for(packet.length);
  task.transfer_cycles = fractions / ControllerPace::kFractionsPerCycle;
  const Cycle end = std::max(start + parameters_.request_cycles + task.transfer_cycles, tail_at);
  task.due = packet.kind == Packet::Kind::read
                 ? start
                 : std::max({pace_.buffered_at(end), tail_at, controller.last_access_at});
  controller.free_at = end;
  controller.leftover_fractions = fractions % ControllerPace::kFractionsPerCycle;
  controller.last_access_at = task.due;
  busy_until_ = std::max(busy_until_, end);
  scheduled_.add(std::move(task));
}

inline void RemoteMemory::serve(const Task& task, Cycle now) {
  const Packet& packet = *task.packet;
  const bool reads = packet.kind == Packet::Kind::read;
  if (observer_ != nullptr) observer_->on(event::NocArrival{packet});
  if (!reads && packet.length > 0) packet.store({0, packet.length}, *this);
  if (packet.header_copy_address) throw_not_modelled("NOC_PACKET_TAG_HEADER_STORE outside L1");
  if (!packet.reply_to) return;
  PacketRef response = packet.response(task.place, noc_.flit_bytes);
  Cycle earliest = now + noc_.response_latency + parameters_.latency + jitter_.delay() +
                   (reads ? parameters_.extra_read_latency : parameters_.extra_write_latency);
  if (reads) {
    fetch(packet.to.address, *response);
    // Flits leave back to back, so the first waits until the last will be ready in time.
    earliest += task.transfer_cycles - std::min<Cycle>(task.transfer_cycles, response->data_flits);
  }
  network->send(std::move(response), earliest, 0);
}

// A page that is written while a packet has it must be copied whole, so short reads don't borrow.
inline void RemoteMemory::fetch(uint64_t address, Packet& response) {
  constexpr uint32_t kShortestBorrowed = 1024;
  if (pages_ != nullptr && response.length >= kShortestBorrowed) {
    if (auto page = pages_->snapshot(address, response.length))
      return response.borrow_data(std::move(page), address % MemoryPage::kBytes);
  }
  read(address, response.own_data());
}

}  // namespace tensim
