#pragma once

#include "models/noc/niu_config.hpp"
#include "models/noc/packet.hpp"

namespace tensim {

// What software has asked for: one packet, or several for a long transfer.
struct Request {
  std::optional<uint64_t> from;  // Where a write's data is, unless the packet holds it already.
  PacketRef packet;              // Its length is that of the whole transfer.
  bool reserves_path = false;
};

// The fields of one of an interface unit's four command buffers.
class Initiator {
 public:
  // The interface unit around it.
  struct Context {
    const Floorplan& floorplan;
    const NiuConfig& config;
    GridPoint place;
    unsigned noc;
  };

  // The offsets of the fields that decode() may rewrite.
  static constexpr std::array<uint32_t, 2> kTranslatedFields = {0x04, 0x10};

  // The most that one packet carries.
  static constexpr uint32_t max_packet_bytes(Generation chip) { return 256 * word_bytes(chip); }

  uint32_t read(uint32_t offset) const { return fields_.at(offset / 4); }
  void write(uint32_t offset, uint32_t value);

  // Throws Fault if the hardware leaves the request's effect open.
  Request decode(const Context& context);
  // A long transfer moves the fields on as each packet starts.
  void advance(uint32_t bytes);

 private:
  // The hardware's flit, which sets its alignment rules.
  static constexpr uint32_t word_bytes(Generation chip) {
    return chip == Generation::wormhole ? 32 : 64;
  }

  // These are compiled for each generation, since a busy core starts a command every few cycles.
  template <Generation kChip>
  [[gnu::flatten]] void decode_read(const Context& context, Packet& packet);
  template <Generation kChip>
  [[gnu::flatten, gnu::noinline]] void decode_other(const Context& context, Request& request);
  template <Generation kChip>
  GridPoint place_in(const Context& context, unsigned first_field, unsigned lowest_bit);
  template <Generation kChip>
  NocAddress resolve(const Context& context, unsigned first_field);
  template <Generation kChip>
  void resolve_multicast(const Context& context, unsigned first_field, Packet& packet);

  uint64_t address_in(Generation chip, unsigned first_field) const;
  void decode_write(const Context& context, Request& request) const;
  void decode_inline_write(const Context& context, Packet& packet) const;
  void decode_atomic(const Context& context, Packet& packet) const;
  uint32_t length(Generation chip) const;
  uint32_t operand(const Context& context) const;
  static void check_copy(Generation chip, const Floorplan& floorplan, NocAddress from,
                         NocAddress to, uint32_t length);

  std::array<uint32_t, 16> fields_{};
};

}  // namespace tensim
