#include "models/noc/initiator.hpp"

#include <fmt/format.h>

#include "models/common/bits.hpp"
#include "models/common/fault.hpp"
#include "models/noc/atomics.hpp"

namespace tensim {
namespace {

// Fields, in words. An address has three: low, high, and on Blackhole the coordinates.
constexpr unsigned kTarget = 0;
constexpr unsigned kReturn = 3;
constexpr unsigned kTag = 6;
constexpr unsigned kControl = 7;
constexpr unsigned kLength = 8;
constexpr unsigned kLengthHigh = 9;  // Blackhole only, like the next.
constexpr unsigned kExclusion = 11;

enum ControlBit {
  kByteEnables = 2,
  kInline = 3,
  kMarked = 4,
  kMulticast = 5,
  kLinked = 6,
  kStaticChannel = 7,
  kReservePath = 8,
  kYFirst = 16,
  kIncludeSource = 17,
  kAccumulate = 31,
};
enum TagBit { kToOverlay = 6, kCopyHeader = 9 };

using Context = Initiator::Context;

bool is_wormhole(const Context& context) {
  return context.floorplan.generation() == Generation::wormhole;
}

bool is_register(const Floorplan& floorplan, NocAddress at) {
  return at.address >= kFirstRegisterAddress && floorplan.has_cores(at.place);
}

// Only Tensix tiles receive a multicast, and they are all alike.
NocAddress typical_receiver(const Context& context, const Packet& packet) {
  return {packet.multicast ? context.floorplan.any_tensix_tile() : packet.to.place,
          packet.to.address};
}

Packet::Kind kind_of(uint32_t control) {
  switch (bits(control, 0, 2)) {
    case 0: return Packet::Kind::read;
    case 1: return Packet::Kind::atomic;
    case 2: return Packet::Kind::write;
    default: throw_undefined("NoC request type 3 is reserved");
  }
}

void refuse_accumulation(Generation chip, uint32_t control) {
  if (chip != Generation::wormhole && bit(control, kAccumulate))
    throw_undefined("NOC_CMD_L1_ACC_AT_EN is unsafe, because of a hardware bug");
}

[[noreturn, gnu::noinline]] void throw_bad_copy(uint64_t from, uint64_t to, uint32_t length,
                                                const char* rule, uint32_t bytes) {
  throw_undefined(fmt::format("a NoC transfer of {} bytes from {:#x} to {:#x}: {} {} bytes", length,
                              from, to, rule, bytes));
}

[[gnu::noinline]] void check_l1_word(const Context& context, NocAddress at, const char* role) {
  if (!context.floorplan.has_cores(at.place) || is_register(context.floorplan, at) ||
      at.address % 4 != 0) {
    throw_undefined(fmt::format("the {} of a NoC atomic, {:#x} at {},{}, is not a word of L1", role,
                                at.address, at.place.x, at.place.y));
  }
  context.floorplan.check_memory(at.place, at.address, 4);
}

}  // namespace

void Initiator::write(uint32_t offset, uint32_t value) {
  fields_.at(offset / 4) = offset / 4 == kTag ? bits(value, 0, 16) : value;
}

void Initiator::advance(uint32_t bytes) {
  fields_[kTarget] += bytes;
  fields_[kReturn] += bytes;
  fields_[kLength] -= bytes;
}

uint64_t Initiator::address_in(Generation chip, unsigned first_field) const {
  const uint32_t high = fields_[first_field + 1];
  return uint64_t{chip == Generation::wormhole ? bits(high, 0, 4) : high} << 32 |
         fields_[first_field];
}

// Wormhole keeps the coordinates above the address, and writes their translation back.
template <Generation kChip>
GridPoint Initiator::place_in(const Context& context, unsigned first_field, unsigned lowest_bit) {
  constexpr bool kIsWormhole = kChip == Generation::wormhole;
  uint32_t& field = fields_[first_field + (kIsWormhole ? 1 : 2)];
  const unsigned lowest = lowest_bit + (kIsWormhole ? 4 : 0);
  const GridPoint own =
      context.config.translate({bits(field, lowest, 6), bits(field, lowest + 6, 6)});
  if (kIsWormhole) field = (field & ~(0xFFFU << lowest)) | (own.x | own.y << 6) << lowest;
  return context.floorplan.place_at(context.noc, own);
}

// A Wormhole tile with cores ignores the top four bits of the address.
template <Generation kChip>
NocAddress Initiator::resolve(const Context& context, unsigned first_field) {
  const GridPoint place = place_in<kChip>(context, first_field, 0);
  context.floorplan.modelled_kind_at(place);
  const bool is_narrow = kChip == Generation::wormhole && context.floorplan.has_cores(place);
  return {place, is_narrow ? fields_[first_field] : address_in(kChip, first_field)};
}

template <Generation kChip>
void Initiator::resolve_multicast(const Context& context, unsigned first_field, Packet& packet) {
  const uint32_t control = fields_[kControl];
  const GridPoint last = place_in<kChip>(context, first_field, 0);
  packet.multicast = {last, bit(control, kYFirst), bit(control, kIncludeSource)};
  packet.to = {place_in<kChip>(context, first_field, 12), kChip == Generation::wormhole
                                                              ? fields_[first_field]
                                                              : address_in(kChip, first_field)};
}

Request Initiator::decode(const Context& context) {
  Request request;
  request.packet = Packet::make();
  Packet& packet = *request.packet;
  const uint32_t control = fields_[kControl];
  packet.kind = kind_of(control);
  packet.noc = context.noc;
  packet.transaction_id = bits(fields_[kTag], 10, 4);
  packet.linked = bit(control, kLinked);
  packet.source = context.place;
  if (bit(control, kStaticChannel)) packet.static_channel = bits(control, 13, 3);
  if (packet.kind == Packet::Kind::read) {
    is_wormhole(context) ? decode_read<Generation::wormhole>(context, packet)
                         : decode_read<Generation::blackhole>(context, packet);
  } else {
    is_wormhole(context) ? decode_other<Generation::wormhole>(context, request)
                         : decode_other<Generation::blackhole>(context, request);
  }
  return request;
}

template <Generation kChip>
void Initiator::decode_read(const Context& context, Packet& packet) {
  if (bit(fields_[kControl], kMulticast)) throw_undefined("a NoC read cannot be a multicast");
  refuse_accumulation(kChip, fields_[kControl]);
  const NocAddress from = resolve<kChip>(context, kTarget);
  const NocAddress to = resolve<kChip>(context, kReturn);
  const uint32_t bytes = length(kChip);
  check_copy(kChip, context.floorplan, from, to, bytes);
  packet.to = from;
  packet.reply_to = to;
  packet.length = bytes;
}

template <Generation kChip>
void Initiator::decode_other(const Context& context, Request& request) {
  Packet& packet = *request.packet;
  const uint32_t control = fields_[kControl];
  const bool multicast = bit(control, kMulticast);
  const bool writes = packet.kind == Packet::Kind::write;
  const bool is_inline = writes && bit(control, kInline);
  if (writes && bit(fields_[kTag], kToOverlay)) throw_not_modelled("packets for the NoC overlay");
  refuse_accumulation(kChip, control);
  if (kChip != Generation::wormhole && multicast && fields_[kExclusion] != 0)
    throw_not_modelled("NOC_BRCST_EXCLUDE");

  // A write from memory goes to the return address, and is acknowledged to the target.
  const bool reversed = writes && !is_inline;
  if (multicast) {
    resolve_multicast<kChip>(context, reversed ? kReturn : kTarget, packet);
    request.reserves_path = bit(control, kReservePath);
  } else {
    packet.to = resolve<kChip>(context, reversed ? kReturn : kTarget);
  }
  if (bit(control, kMarked)) {
    packet.reply_to = is_inline ? NocAddress{context.place}
                                : resolve<kChip>(context, reversed ? kTarget : kReturn);
  }

  if (is_inline) {
    decode_inline_write(context, packet);
  } else if (writes) {
    decode_write(context, request);
  } else {
    decode_atomic(context, packet);
  }
}

uint32_t Initiator::length(Generation chip) const {
  if (fields_[kLength] == 0) throw_undefined("a NoC transfer of no bytes");
  if (chip != Generation::wormhole && fields_[kLengthHigh] != 0)
    throw_undefined("a NoC transfer of 4 GiB or more: NOC_AT_LEN_BE_1 is not zero");
  return fields_[kLength];
}

uint32_t Initiator::operand(const Context& context) const {
  return fields_[is_wormhole(context) ? 9 : 10];
}

void Initiator::decode_write(const Context& context, Request& request) const {
  Packet& packet = *request.packet;
  const Generation chip = context.floorplan.generation();
  NocAddress from{context.place,
                  is_wormhole(context) ? fields_[kTarget] : address_in(chip, kTarget)};
  if (!bit(fields_[kControl], kByteEnables)) {
    packet.length = length(chip);
  } else if (is_register(context.floorplan, typical_receiver(context, packet))) {
    packet.length = 4;
  } else {
    if (is_register(context.floorplan, from))
      throw_not_modelled("byte enables on data from a register");
    const uint64_t mask =
        (is_wormhole(context) ? 0 : uint64_t{fields_[kLengthHigh]} << 32) | fields_[kLength];
    packet.byte_enables = mask;
    packet.length = std::bit_width(mask | 1);
    from.address -= from.address % kLineBytes;
    packet.to.address -= packet.to.address % kLineBytes;
  }
  check_copy(chip, context.floorplan, from, typical_receiver(context, packet), packet.length);
  request.from = from.address;
  if (!packet.reply_to && bit(fields_[kTag], kCopyHeader))
    packet.header_copy_address = uint64_t{operand(context)} * kLineBytes;
}

[[gnu::noinline]] void Initiator::decode_inline_write(const Context& context,
                                                      Packet& packet) const {
  const NocAddress to = typical_receiver(context, packet);
  if (!context.floorplan.has_cores(to.place))
    throw_undefined("an inline NoC write to a tile that is not a Tensix or Ethernet tile");
  if (to.address >= kFirstRegisterAddress) {
    if (to.address % 4 != 0)
      throw_undefined(fmt::format("an inline NoC write to misaligned address {:#x}", to.address));
    packet.length = 4;
  } else {
    if (!is_wormhole(context))
      throw_undefined(
          "an inline NoC write to L1 is unsafe on Blackhole, because of a hardware bug");
    packet.length = kLineBytes;
    packet.byte_enables = bits(fields_[kLength] | fields_[kLength] >> 16, 0, 16);
    packet.to.address -= to.address % kLineBytes;
    context.floorplan.check_memory(to.place, packet.to.address, packet.length);
  }
  for (unsigned index = 0; uint8_t & byte : packet.own_data())
    byte = bits(operand(context), index++ % 4 * 8, 8);
}

void Initiator::decode_atomic(const Context& context, Packet& packet) const {
  check_l1_word(context, typical_receiver(context, packet), "target");
  if (packet.reply_to) check_l1_word(context, *packet.reply_to, "return address");
  packet.atomic_code = fields_[kLength];
  packet.atomic_operand = operand(context);
  // A trial run, so that a bad code is blamed on the store that sent it.
  L1Line line{};
  apply_noc_atomic(context.floorplan.generation(), packet.atomic_code, 0, line);
}

void Initiator::check_copy(Generation chip, const Floorplan& floorplan, NocAddress from,
                           NocAddress to, uint32_t length) {
  const auto require = [&](bool holds, const char* rule, uint32_t bytes) {
    if (!holds) throw_bad_copy(from.address, to.address, length, rule, bytes);
  };
  const uint32_t word = word_bytes(chip);
  uint32_t congruence = floorplan.kind_at(from.place) == TileKind::dram ? word : kLineBytes;
  if (is_register(floorplan, from)) {
    require(from.address % 4 + length <= 4, "it must stay within a register of", 4);
    congruence = 4;
  } else {
    floorplan.check_memory(from.place, from.address, length);
  }
  if (is_register(floorplan, to)) {
    require(to.address % 4 == 0 && length == 4, "it must fill a register of", 4);
  } else {
    floorplan.check_memory(to.place, to.address, length);
  }
  require(((from.address ^ to.address) & (congruence - 1)) == 0,
          "the addresses must differ by a multiple of", congruence);
  require(length <= max_packet_bytes(chip) || (from.address | to.address) % word == 0,
          "to be split into packets, it must be aligned to", word);
}

}  // namespace tensim
