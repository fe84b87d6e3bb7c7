#pragma once

#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "models/common/fault.hpp"
#include "models/memory/address_space.hpp"
#include "models/memory/line.hpp"

namespace tensim {

// In a tile with cores, addresses from here on are registers.
inline constexpr uint64_t kFirstRegisterAddress = 0xFF000000;

struct NocAddress {
  GridPoint place;
  uint64_t address = 0;
};

struct PacketHeader {
  enum class Kind : uint8_t { read, write, atomic, read_response, write_ack, atomic_response };

  // The rectangle runs from `to.place` to `last` in the NoC's direction, and may wrap around.
  struct Multicast {
    GridPoint last;
    bool y_first = false;
    bool includes_source = false;
  };

  Kind kind = Kind::read;
  uint8_t noc = 0;
  uint8_t transaction_id = 0;
  bool linked = false;
  std::optional<uint8_t> static_channel;
  GridPoint source;
  NocAddress to;
  uint32_t length = 0;      // Of the data that is carried, or asked for.
  uint32_t data_flits = 0;  // None if the data fits in the header.
  uint32_t lateness = 0;    // Jitter on its last link, where it holds up those behind it too.
  std::optional<Multicast> multicast;
  std::optional<NocAddress> reply_to;  // Empty for a posted request, and for a response.
  std::optional<uint64_t> byte_enables;
  std::optional<uint64_t> header_copy_address;  // Where the first 16 bytes are written as well.
  uint32_t atomic_code = 0;
  uint32_t atomic_operand = 0;

  bool is_response() const { return kind >= Kind::read_response; }

  // The bytes that the data flits from `first` up to `end` carry. Flits divide at L1 lines of the
  // destination.
  struct Slice {
    uint32_t offset;
    uint32_t count;
  };
  Slice slice(uint32_t first, uint32_t end, uint32_t flit_bytes) const {
    const auto skew = static_cast<uint32_t>(to.address % kLineBytes);
    const uint32_t offset = first == 0 ? 0 : first * flit_bytes - skew;
    return {offset, std::min(length, end * flit_bytes - skew) - offset};
  }
  // Gives the data flits of their own.
  void count_flits(uint32_t flit_bytes) {
    const auto skew = static_cast<uint32_t>(to.address % kLineBytes);
    data_flits = (skew + length + flit_bytes - 1) / flit_bytes;
  }
};

struct MemoryPage;
struct Packet;
// Any thread may drop the last of these. While a packet is on its way, only its data changes.
using PacketRef = boost::intrusive_ptr<Packet>;

// A header flit, and the data flits that follow it in consecutive cycles. Packets are recycled,
// with their buffers.
struct alignas(64) Packet : PacketHeader {
  static PacketRef make();
  ~Packet();

  // The sender fills in own data ahead of every receiver.
  std::span<const uint8_t> data() const { return {data_, length}; }
  std::span<uint8_t> own_data();
  // Takes the data from a page that nobody changes while the packet has it.
  void borrow_data(boost::intrusive_ptr<const MemoryPage> page, uint32_t offset);

  // Writes those bytes of a slice that are enabled.
  void store(Slice slice, AddressSpace& memory) const;
  // The answer to this request, still without data.
  PacketRef response(GridPoint from, uint32_t flit_bytes) const;
  // Makes a read its own answer, with the data that it has been given. Only its receiver has it.
  void turn_round(GridPoint from, uint32_t flit_bytes);
  // The fault, with this packet named in its message: the instruction that sent it is long gone.
  Fault blamed_for(const Fault& fault, GridPoint receiver) const;

  // What observers have attached to the request, each under its own address.
  std::vector<std::pair<const void*, std::shared_ptr<void>>> notes;

 private:
  Packet();
  void recycle();

  friend void intrusive_ptr_add_ref(Packet* packet) {
    packet->holders_.fetch_add(1, std::memory_order_relaxed);
  }
  friend void intrusive_ptr_release(Packet* packet) {
    if (packet->holders_.load(std::memory_order_acquire) == 1 ||
        packet->holders_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      packet->recycle();
  }

  std::atomic<uint32_t> holders_ = 1;
  const uint8_t* data_ = nullptr;
  boost::intrusive_ptr<const MemoryPage> page_;
  std::vector<uint8_t> buffer_;
};

}  // namespace tensim
