// NoC commands with the register writes of the code that was measured, which are not quite those of
// dataflow_api.h: reads and writes have a command buffer each, fields that never change are set
// once, and nothing waits for the core's stores.
#pragma once

#include "dataflow_api.h"

namespace probe {

using namespace tensim::noc;
using std::uint32_t;
using std::uint64_t;

inline constexpr CommandBuffer kWrites{noc_index, 0};
inline constexpr CommandBuffer kReads{noc_index, 3};
inline constexpr uint32_t kReadControl = kRead | kAcknowledged | on_channel(kUnicastChannel);
inline constexpr uint32_t kWriteControl = kWrite | kAcknowledged | on_channel(kUnicastChannel);
inline constexpr Register kExcludedFromMulticast = static_cast<Register>(kTarget + 0x2C);

inline Interface& counts() { return interfaces[noc_index]; }

inline void set_up_buffers() {
  kWrites.set_address(kTarget, counts().own_place, 0);
  kReads.set_address(kReturn, counts().own_place, 0);
  kReads.set(kControl, kReadControl);
}

// Its place is as this NoC names it. Blackhole's middle word keeps the bit for PCI Express.
FORCE_INLINE void set_remote(CommandBuffer buffer, Register field, uint64_t address) {
  const uint32_t high = address >> 32;
  buffer.set(field, address);
  buffer.set(static_cast<Register>(field + 4), kIsWormhole ? high : high & 0x1000000F);
  if (!kIsWormhole) buffer.set(static_cast<Register>(field + 8), high >> 4 & 0xFFFFFF);
}

// Newer code also sets the channel for each read.
template <bool kSetsChannel>
FORCE_INLINE void read_one(uint64_t from, uint32_t to, uint32_t bytes) {
  kReads.wait_until_free();
  if (kSetsChannel) kReads.set(kControl, kReadControl);
  kReads.set(kReturn, to);
  set_remote(kReads, kTarget, from);
  kReads.set(kLengthOrOperation, bytes);
  kReads.set(kCommand, 1);
  ++counts().reads_answered;
  asm volatile("" ::: "memory");  // Counts and tables stay in memory.
}

FORCE_INLINE void write_one(uint32_t control, uint32_t from, uint64_t to, uint32_t bytes,
                            uint32_t receivers = 1) {
  kWrites.wait_until_free();
  kWrites.set(kControl, control);
  kWrites.set(kTarget, from);
  set_remote(kWrites, kReturn, to);
  if (!kIsWormhole) kWrites.set(kExcludedFromMulticast, 0);
  kWrites.set(kLengthOrOperation, bytes);
  kWrites.set(kCommand, 1);
  ++counts().writes_sent;
  counts().writes_acknowledged += receivers;
  asm volatile("" ::: "memory");
}

// Where a length was known when the measured code was compiled, a short one had no loop.
template <bool kMayBeLong, bool kSetsChannel>
FORCE_INLINE void read_all(uint64_t from, uint32_t to, uint32_t bytes) {
  for (; kMayBeLong && __builtin_expect(bytes > kMaxPacketBytes, 0); bytes -= kMaxPacketBytes) {
    read_one<kSetsChannel>(from, to, kMaxPacketBytes);
    from += kMaxPacketBytes;
    to += kMaxPacketBytes;
  }
  read_one<kSetsChannel>(from, to, bytes);
}

template <bool kMayBeLong>
FORCE_INLINE void write_all(uint32_t control, uint32_t from, uint64_t to, uint32_t bytes,
                            uint32_t receivers = 1) {
  for (; kMayBeLong && __builtin_expect(bytes > kMaxPacketBytes, 0); bytes -= kMaxPacketBytes) {
    write_one(control, from, to, kMaxPacketBytes, receivers);
    from += kMaxPacketBytes;
    to += kMaxPacketBytes;
  }
  write_one(control, from, to, bytes, receivers);
}

}  // namespace probe
