// NoC commands with the register writes of the code that was measured, which are not quite those of
// dataflow_api.h: reads and writes have a command buffer each, fields that never change are set
// once, and nothing waits for the core's stores.
#pragma once

#include "dataflow_api.h"

namespace probe {

using namespace tensim::noc;
using std::uint32_t;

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

// `place` is as this NoC names it. Newer code also sets the channel for each read.
template <bool kSetsChannel>
FORCE_INLINE void read_one(uint32_t place, uint32_t from, uint32_t to, uint32_t bytes) {
  kReads.wait_until_free();
  if (kSetsChannel) kReads.set(kControl, kReadControl);
  kReads.set(kReturn, to);
  kReads.set_address(kTarget, place, from);
  kReads.set(kLengthOrOperation, bytes);
  kReads.set(kCommand, 1);
  asm volatile("" ::: "memory");  // The counts live in memory.
  ++counts().reads_answered;
}

FORCE_INLINE void write_one(const Receivers& receivers, uint32_t from, uint32_t to,
                            uint32_t bytes) {
  kWrites.wait_until_free();
  kWrites.set(kControl, receivers.control);
  kWrites.set(kTarget, from);
  kWrites.set_address(kReturn, receivers.places, to);
  if (!kIsWormhole) kWrites.set(kExcludedFromMulticast, 0);
  kWrites.set(kLengthOrOperation, bytes);
  kWrites.set(kCommand, 1);
  asm volatile("" ::: "memory");
  ++counts().writes_sent;
  counts().writes_acknowledged += receivers.count;
}

// Calls `send(offset, bytes)` for each packet. Where a length was known when the measured code was
// compiled, a short one had no loop.
template <bool kMayBeLong, typename Send>
FORCE_INLINE void in_packets(uint32_t bytes, Send send) {
  uint32_t offset = 0;
  if constexpr (kMayBeLong) {
    for (; bytes > kMaxPacketBytes; bytes -= kMaxPacketBytes, offset += kMaxPacketBytes)
      send(offset, kMaxPacketBytes);
  }
  send(offset, bytes);
}

}  // namespace probe
