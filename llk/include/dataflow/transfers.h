// Starts this core's NoC requests, and counts the answers that its barriers have to wait for.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernel_args.h"
#include "noc_registers.h"

// NoC 0 goes along X first, so answers from the columns of DRAM spread over the rows at once. NoC 1
// does the reverse, which suits writes.
#ifndef NOC_INDEX
#ifdef LLK_BRISC
#define NOC_INDEX 1
#else
#define NOC_INDEX 0
#endif
#endif

inline constexpr std::uint8_t NUM_NOCS = 2;
inline constexpr std::uint8_t noc_index = NOC_INDEX;
static_assert(NOC_INDEX == 0 || NOC_INDEX == 1, "NOC_INDEX is 0 or 1");

// Like every coordinate that a kernel handles, these are NoC 0's for either NoC.
inline std::uint8_t my_x[NUM_NOCS], my_y[NUM_NOCS];

namespace tensim::noc {

inline constexpr std::uint32_t kUnicastChannel = 1, kMulticastChannel = 4;

// An address on the NoC has the place above 36 bits of address, of which we use 32.
inline constexpr std::uint32_t kAddressBits = 36;
constexpr std::uint64_t address_at(std::uint32_t place, std::uint32_t address) {
  return std::uint64_t{place << (kAddressBits - 32)} << 32 | address;
}
constexpr std::uint32_t place_in(std::uint64_t address) { return address >> kAddressBits; }

struct Interface {
  // What the counters will hold when all that this core has started is complete.
  std::uint32_t reads_answered, writes_sent, writes_acknowledged, atomics_answered;
  std::uint32_t own_place;  // As this NoC names it.
};

[[gnu::section(".bss.uncleared")]] inline Interface interfaces[NUM_NOCS];
inline std::uint32_t far_corner;
inline bool translates;

// In L1. An atomic has to put its answer somewhere.
[[gnu::section(".scratch")]] alignas(16) inline volatile std::uint32_t atomic_answer[4];
[[gnu::section(".scratch")]] alignas(16) inline volatile std::uint32_t last_store[4];

// The first is left to noc.h.
constexpr CommandBuffer own_buffer(std::uint32_t noc) {
#ifdef LLK_BRISC
  return {noc, 1};
#else
  return {noc, 2};
#endif
}

inline std::uint32_t read_counter(std::uint32_t noc, Register counter) {
  return ckernel::reg_read(noc * kNocStride + counter);
}

// NoC 1 counts from the far corner. Blackhole translates that away, except for X in two rows.
inline std::uint32_t name_on(std::uint32_t noc, std::uint32_t place) {
  if (noc == 0) return place;
  if (kIsWormhole || !translates) return far_corner - place;
  return y_of(place) < 2 ? place_at(x_of(far_corner) - x_of(place), y_of(place)) : place;
}

// A multicast starts at the corner that its NoC reaches first.
inline std::uint32_t rectangle_on(std::uint32_t noc, std::uint32_t corners) {
  const std::uint32_t other = corners >> kPlaceBits;
  const std::uint32_t low =
      place_at(std::min(x_of(corners), x_of(other)), std::min(y_of(corners), y_of(other)));
  const std::uint32_t high = (corners & kPlaceMask) + other - low;
  return name_on(noc, noc == 0 ? high : low) | name_on(noc, noc == 0 ? low : high) << kPlaceBits;
}

[[gnu::constructor(101)]] static void set_up_transfers() {
  asm(".set tensim_noc_index, %0" : : "i"(NOC_INDEX));  // For the host to check.
  constexpr std::uint32_t kTranslationEnabled = 1 << 14;
  // The many answers to a multicast unbalance the count for its ID, and noc.h relies on ID 0's.
  constexpr std::uint32_t kTransactionIdOne = 1 << 10;
  const std::uint32_t place = ckernel::reg_read(kNodeId) & kPlaceMask;
  far_corner = place_at(tensim_context.noc_columns - 1, tensim_context.noc_rows - 1);
  translates = (ckernel::reg_read(kNocStride + kConfig) & kTranslationEnabled) != 0;
  for (std::uint32_t noc = 0; noc < NUM_NOCS; ++noc) {
    interfaces[noc] = {read_counter(noc, kReadsAnswered), read_counter(noc, kWritesSent),
                       read_counter(noc, kWritesAcknowledged), read_counter(noc, kAtomicsAnswered),
                       name_on(noc, place)};
    own_buffer(noc).set(kTag, kTransactionIdOne);
    my_x[noc] = x_of(place);
    my_y[noc] = y_of(place);
  }
}

// Returns when every store of this core has reached L1, where stores stay in order.
inline void finish_stores() {
  asm volatile("" ::: "memory");
  ckernel::store_blocking(last_store, 0);
}

// The functions below take no more than a packet, and do not wait for the core's stores.

FORCE_INLINE void read_packet(std::uint32_t noc, std::uint32_t place, std::uint32_t from,
                              std::uint32_t to, std::uint32_t bytes) {
  const CommandBuffer buffer = own_buffer(noc);
  buffer.wait_until_free();
  buffer.set_address(kTarget, place, from);
  buffer.set_address(kReturn, interfaces[noc].own_place, to);
  buffer.start(kRead | kAcknowledged | on_channel(kUnicastChannel), bytes);
  ++interfaces[noc].reads_answered;
}

// Whom a write or an atomic goes to.
struct Receivers {
  std::uint32_t places;
  std::uint32_t count;
  std::uint32_t control;
};

FORCE_INLINE Receivers one_tile(std::uint32_t noc, std::uint64_t address) {
  return {name_on(noc, place_in(address)), 1, on_channel(kUnicastChannel)};
}

inline Receivers rectangle(std::uint32_t noc, std::uint64_t address, std::uint32_t count,
                           std::uint32_t flags) {
  return {rectangle_on(noc, place_in(address)), count,
          kMulticast | kReservePath | on_channel(kMulticastChannel) | flags};
}

FORCE_INLINE void write_packet(std::uint32_t noc, std::uint32_t from, const Receivers& receivers,
                               std::uint32_t to, std::uint32_t bytes) {
  const CommandBuffer buffer = own_buffer(noc);
  buffer.wait_until_free();
  buffer.set_address(kTarget, interfaces[noc].own_place, from);
  buffer.set_address(kReturn, receivers.places, to);
  buffer.start(kWrite | kAcknowledged | receivers.control, bytes);
  ++interfaces[noc].writes_sent;
  interfaces[noc].writes_acknowledged += receivers.count;
}

inline void increment(std::uint32_t noc, const Receivers& receivers, std::uint32_t address,
                      std::uint32_t amount, bool answered) {
  const CommandBuffer buffer = own_buffer(noc);
  buffer.wait_until_free();
  buffer.set_address(kTarget, receivers.places, address);
  buffer.set_address(kReturn, interfaces[noc].own_place,
                     reinterpret_cast<std::uintptr_t>(atomic_answer));
  buffer.set(kOperand, amount);
  buffer.start(kAtomic | (answered ? kAcknowledged : kNoFlags) | receivers.control,
               increment_word_at(address));
  if (answered) interfaces[noc].atomics_answered += receivers.count;
}

// These take any length.

FORCE_INLINE void read(std::uint32_t noc, std::uint64_t from, std::uint32_t to,
                       std::uint32_t bytes) {
  const std::uint32_t place = name_on(noc, place_in(from));
  for (std::uint32_t done = 0; done < bytes; done += kMaxPacketBytes) {
    read_packet(noc, place, from + done, to + done, std::min(bytes - done, kMaxPacketBytes));
  }
}

FORCE_INLINE void write(std::uint32_t noc, std::uint32_t from, std::uint64_t to,
                        std::uint32_t bytes) {
  const Receivers receiver = one_tile(noc, to);
  for (std::uint32_t done = 0; done < bytes; done += kMaxPacketBytes) {
    write_packet(noc, from + done, receiver, to + done, std::min(bytes - done, kMaxPacketBytes));
  }
}

// The packets are linked, so that only the first has to reserve the path.
inline void multicast(std::uint32_t noc, std::uint32_t from, const Receivers& receivers,
                      std::uint32_t to, std::uint32_t bytes) {
  for (std::uint32_t done = 0; done < bytes; done += kMaxPacketBytes) {
    Receivers these = receivers;
    if (bytes - done > kMaxPacketBytes) these.control |= kLinked;
    write_packet(noc, from + done, these, to + done, std::min(bytes - done, kMaxPacketBytes));
  }
}

inline void wait_for_count(std::uint32_t noc, Register counter, std::uint32_t count) {
  while (read_counter(noc, counter) != count) continue;
  ckernel::invalidate_data_cache();
}

}  // namespace tensim::noc
