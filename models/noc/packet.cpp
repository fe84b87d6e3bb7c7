#include "models/noc/packet.hpp"

#include <fmt/format.h>

#include "models/memory/sparse_memory.hpp"

namespace tensim {
namespace {

// A thread that drops more packets than it makes must not hoard them.
constexpr size_t kMostSparePackets = 512;

// A chip can outlive its thread's objects, and then drops its packets later.
struct SparePackets {
  size_t count;
  size_t limit;  // Zero except while the sweeper exists.
  std::array<Packet*, kMostSparePackets> packets;
};
thread_local constinit SparePackets spare_packets{};

// In a shared library each use of a thread's variable is a call, which the compiler would repeat.
[[gnu::noinline]] SparePackets& own_spare_packets() { return spare_packets; }

struct SpareSweeper {
  SpareSweeper() { spare_packets.limit = kMostSparePackets; }
  ~SpareSweeper() {
    spare_packets.limit = 0;
    while (spare_packets.count != 0) delete spare_packets.packets[--spare_packets.count];
  }
};

}  // namespace

Packet::Packet() = default;
Packet::~Packet() = default;

PacketRef Packet::make() {
  SparePackets& spare = own_spare_packets();
  if (spare.count != 0) return {spare.packets[--spare.count], false};
  thread_local const SpareSweeper sweeper;
  return {new Packet, false};
}

void Packet::recycle() {
  static PacketHeader blank;  // Copied, since the host is slow to start filling memory.
  static_cast<PacketHeader&>(*this) = blank;
  notes.clear();
  page_.reset();
  holders_.store(1, std::memory_order_relaxed);
  SparePackets& spare = own_spare_packets();
  if (spare.count == spare.limit) return delete this;
  spare.packets[spare.count++] = this;
}

std::span<uint8_t> Packet::own_data() {
  if (buffer_.size() < length) buffer_.resize(length);
  // Receivers on other threads may already be reading it.
  if (data_ != buffer_.data()) data_ = buffer_.data();
  return {buffer_.data(), length};
}

void Packet::borrow_data(boost::intrusive_ptr<const MemoryPage> page, uint32_t offset) {
  data_ = &page->bytes[offset];
  page_ = std::move(page);
}

void Packet::store(Slice slice, AddressSpace& memory) const {
  if (!byte_enables)
    return memory.write(to.address + slice.offset, data().subspan(slice.offset, slice.count));
  for (uint32_t at = slice.offset; at < slice.offset + slice.count; ++at) {
    if ((*byte_enables >> at & 1) != 0) memory.write(to.address + at, data().subspan(at, 1));
  }
}

PacketRef Packet::response(GridPoint from, uint32_t flit_bytes) const {
  PacketRef answer = make();
  answer->kind = kind == Kind::read    ? Kind::read_response
                 : kind == Kind::write ? Kind::write_ack
                                       : Kind::atomic_response;
  answer->noc = noc;
  answer->transaction_id = transaction_id;
  answer->source = from;
  if (!notes.empty()) answer->notes = notes;
  answer->to = reply_to.value();
  if (kind == Kind::read) {
    answer->length = length;
    answer->count_flits(flit_bytes);
  }
  return answer;
}

void Packet::turn_round(GridPoint from, uint32_t flit_bytes) {
  kind = Kind::read_response;
  linked = false;
  static_channel.reset();
  source = from;
  to = reply_to.value();
  reply_to.reset();
  lateness = 0;
  count_flits(flit_bytes);
}

Fault Packet::blamed_for(const Fault& fault, GridPoint receiver) const {
  constexpr std::array kNames = {"read",          "write",           "atomic",
                                 "read response", "acknowledgement", "atomic response"};
  return {fault.kind, fmt::format("{}, in a NoC {} {} from {},{} to {},{}", fault.what(), noc,
                                  kNames[static_cast<unsigned>(kind)], source.x, source.y,
                                  receiver.x, receiver.y)};
}

}  // namespace tensim
