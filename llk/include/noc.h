// Moves data between a tile's L1 and other tiles or DRAM, under tt-metal's function names.
//
// Everything goes through the first command buffer of NoC 0, so only one core of a tile may use
// this at a time. The two ends of a transfer must be a multiple of 16 bytes apart, and those of a
// read from DRAM a multiple of 64 (32 on Wormhole). A kernel includes either this or
// dataflow_api.h, which has tt-metal's types too, both NoCs and circular buffers.
#pragma once

#include <cstdint>

#include "noc_registers.h"

struct NocAddress {
  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t address;
};

namespace tensim::noc {

inline constexpr CommandBuffer kFirstBuffer(0, 0);

inline NocAddress here(std::uint32_t address) {
  const std::uint32_t id = ckernel::reg_read(kNodeId);
  return {x_of(id), y_of(id), address};
}

inline void set_address(Register first, NocAddress at) {
  kFirstBuffer.set_address(first, place_at(at.x, at.y), at.address);
}

// Returns when the command buffer is free again.
inline void send(std::uint32_t control, std::uint32_t length_or_operation) {
  kFirstBuffer.start(control, length_or_operation);
  kFirstBuffer.wait_until_free();
}

inline void copy(std::uint32_t control, NocAddress from, NocAddress to, std::uint32_t bytes) {
  constexpr std::uint32_t kMaxAwaited = 255;  // The counter has eight bits.
  for (std::uint32_t sent = 0; sent < bytes; sent += kMaxPacketBytes) {
    while (ckernel::reg_read(kResponsesAwaited) == kMaxAwaited) continue;
    set_address(kTarget, {from.x, from.y, from.address + sent});
    set_address(kReturn, {to.x, to.y, to.address + sent});
    send(control | kAcknowledged, bytes - sent < kMaxPacketBytes ? bytes - sent : kMaxPacketBytes);
  }
}

}  // namespace tensim::noc

inline NocAddress get_noc_addr(std::uint32_t x, std::uint32_t y, std::uint32_t address) {
  return {x, y, address};
}

inline void noc_async_read(NocAddress from, std::uint32_t to, std::uint32_t bytes) {
  tensim::noc::copy(tensim::noc::kRead, from, tensim::noc::here(to), bytes);
}

inline void noc_async_write(std::uint32_t from, NocAddress to, std::uint32_t bytes) {
  if (bytes == 0) return;
  // The core's own stores to the data must land before the NoC reads it.
  ckernel::invalidate_data_cache();
  ckernel::load_blocking(ckernel::register_at((from + bytes - 1) & ~3U));
  tensim::noc::copy(tensim::noc::kWrite, tensim::noc::here(from), to, bytes);
}

// Waits until every read and write has arrived.
inline void noc_async_full_barrier() {
  while (ckernel::reg_read(tensim::noc::kResponsesAwaited) != 0) continue;
  ckernel::invalidate_data_cache();
}

// Adds to a word in some tile's L1. It may overtake a write that no barrier has waited for.
inline void noc_semaphore_inc(NocAddress semaphore, std::uint32_t amount) {
  tensim::noc::set_address(tensim::noc::kTarget, semaphore);
  ckernel::reg_write(tensim::noc::kOperand, amount);
  tensim::noc::send(tensim::noc::kAtomic, tensim::noc::increment_word_at(semaphore.address));
}

inline void noc_semaphore_wait(const volatile std::uint32_t* semaphore, std::uint32_t value) {
  tensim::noc::poll_l1(semaphore, [value](std::uint32_t held) { return held == value; });
}
