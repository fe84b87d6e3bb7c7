// Reads, writes, barriers and semaphores, under tt-metal's names. The core's own stores to L1 land
// before any request that it starts afterwards.
#pragma once

#include <cstdint>

#include "dataflow/transfers.h"
#include "llk_assert.h"

inline constexpr std::uint32_t NOC_MAX_BURST_SIZE = tensim::noc::kMaxPacketBytes;
inline constexpr std::uint32_t L1_ALIGNMENT = 16;
inline constexpr std::uint32_t DRAM_ALIGNMENT = tensim::noc::kIsWormhole ? 32 : 64;
// The two states of a semaphore that is used as a flag.
inline constexpr std::uint32_t INVALID = 0, VALID = 1;

// An address is the same on both NoCs, so these ignore their last parameter.
constexpr std::uint64_t get_noc_addr(std::uint32_t x, std::uint32_t y, std::uint32_t address,
                                     std::uint8_t /*noc*/ = noc_index) {
  return tensim::noc::address_at(tensim::noc::place_at(x, y), address);
}

inline std::uint64_t get_noc_addr(std::uint32_t local_address, std::uint8_t /*noc*/ = noc_index) {
  return get_noc_addr(my_x[0], my_y[0], local_address);
}

// The two corners may come in either order.
constexpr std::uint64_t get_noc_multicast_addr(std::uint32_t start_x, std::uint32_t start_y,
                                               std::uint32_t end_x, std::uint32_t end_y,
                                               std::uint32_t address,
                                               std::uint8_t /*noc*/ = noc_index) {
  using namespace tensim::noc;
  return address_at(place_at(end_x, end_y) | place_at(start_x, start_y) << kPlaceBits, address);
}

template <std::uint32_t kMaxBytes = NOC_MAX_BURST_SIZE + 1>
void noc_async_read(std::uint64_t from, std::uint32_t to, std::uint32_t bytes,
                    std::uint8_t noc = noc_index) {
  tensim::noc::finish_stores();
  tensim::noc::read(noc, from, to, bytes);
}

template <std::uint32_t kMaxBytes = NOC_MAX_BURST_SIZE + 1>
void noc_async_write(std::uint32_t from, std::uint64_t to, std::uint32_t bytes,
                     std::uint8_t noc = noc_index) {
  tensim::noc::finish_stores();
  tensim::noc::write(noc, from, to, bytes);
}

inline void noc_async_read_one_packet(std::uint64_t from, std::uint32_t to, std::uint32_t bytes,
                                      std::uint8_t noc = noc_index) {
  noc_async_read(from, to, bytes, noc);
}

inline void noc_async_write_one_packet(std::uint32_t from, std::uint64_t to, std::uint32_t bytes,
                                       std::uint8_t noc = noc_index) {
  noc_async_write(from, to, bytes, noc);
}

// `receivers` counts the rectangle's Tensix tiles other than this one. `linked` keeps the path
// reserved for the next request, which must be a multicast to the same rectangle.
template <std::uint32_t kMaxBytes = NOC_MAX_BURST_SIZE + 1>
void noc_async_write_multicast(std::uint32_t from, std::uint64_t to, std::uint32_t bytes,
                               std::uint32_t receivers, bool linked = false,
                               std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  finish_stores();
  multicast(noc, from, rectangle(noc, to, receivers, linked ? kLinked : kNoFlags), to, bytes);
}

// This tile receives it too, and counts among `receivers`.
inline void noc_async_write_multicast_loopback_src(std::uint32_t from, std::uint64_t to,
                                                   std::uint32_t bytes, std::uint32_t receivers,
                                                   bool linked = false,
                                                   std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  finish_stores();
  multicast(noc, from,
            rectangle(noc, to, receivers, kIncludeSender | (linked ? kLinked : kNoFlags)), to,
            bytes);
}

inline void noc_async_read_barrier(std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  wait_for_count(noc, kReadsAnswered, interfaces[noc].reads_answered);
}

inline void noc_async_write_barrier(std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  wait_for_count(noc, kWritesAcknowledged, interfaces[noc].writes_acknowledged);
}

// The writes have left, so their source may change. They need not have arrived.
inline void noc_async_writes_flushed(std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  wait_for_count(noc, kWritesSent, interfaces[noc].writes_sent);
}

inline void noc_async_atomic_barrier(std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  wait_for_count(noc, kAtomicsAnswered, interfaces[noc].atomics_answered);
}

inline void noc_async_full_barrier(std::uint8_t noc = noc_index) {
  noc_async_read_barrier(noc);
  noc_async_write_barrier(noc);
  noc_async_atomic_barrier(noc);
}

inline void invalidate_l1_cache() { ckernel::invalidate_data_cache(); }

// The address in L1, which is the same on every tile.
inline std::uint32_t get_semaphore(std::uint32_t id) {
  LLK_ASSERT(id < tensim::context::kSemaphores && tensim_context.semaphores != 0,
             "the program has no such semaphore");
  return tensim_context.semaphores + id * tensim::context::kSemaphoreBytes;
}

inline void noc_semaphore_set(volatile std::uint32_t* semaphore, std::uint32_t value) {
  asm volatile("" ::: "memory");
  *semaphore = value;
}

inline void noc_semaphore_wait(const volatile std::uint32_t* semaphore, std::uint32_t value) {
  tensim::noc::poll_l1(semaphore, [value](std::uint32_t held) { return held == value; });
  invalidate_l1_cache();
}

inline void noc_semaphore_wait_min(const volatile std::uint32_t* semaphore, std::uint32_t least) {
  tensim::noc::poll_l1(semaphore, [least](std::uint32_t held) { return held >= least; });
  invalidate_l1_cache();
}

// The atomic barrier does not wait for one that is posted.
template <bool kPosted = false>
void noc_semaphore_inc(std::uint64_t semaphore, std::uint32_t amount,
                       std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  finish_stores();
  increment(noc, one_tile(noc, semaphore), semaphore, amount, !kPosted);
}

template <bool kPosted = false>
void noc_semaphore_inc_multicast(std::uint64_t semaphore, std::uint32_t amount,
                                 std::uint32_t receivers, std::uint8_t noc = noc_index) {
  using namespace tensim::noc;
  finish_stores();
  increment(noc, rectangle(noc, semaphore, receivers, kNoFlags), semaphore, amount, !kPosted);
}

// These three copy the word at `from`. They are writes, for the barriers too.
inline void noc_semaphore_set_remote(std::uint32_t from, std::uint64_t to,
                                     std::uint8_t noc = noc_index) {
  noc_async_write(from, to, sizeof(std::uint32_t), noc);
}

inline void noc_semaphore_set_multicast(std::uint32_t from, std::uint64_t to,
                                        std::uint32_t receivers, bool linked = false,
                                        std::uint8_t noc = noc_index) {
  noc_async_write_multicast(from, to, sizeof(std::uint32_t), receivers, linked, noc);
}

inline void noc_semaphore_set_multicast_loopback_src(std::uint32_t from, std::uint64_t to,
                                                     std::uint32_t receivers, bool linked = false,
                                                     std::uint8_t noc = noc_index) {
  noc_async_write_multicast_loopback_src(from, to, sizeof(std::uint32_t), receivers, linked, noc);
}

// Zeros in L1, for a kernel to read over the NoC into what it wants to clear.
inline constexpr std::uint32_t MEM_ZEROS_SIZE = 512;
namespace tensim::noc {
alignas(64) inline constexpr std::uint8_t kZeros[MEM_ZEROS_SIZE] = {};
}  // namespace tensim::noc
#define MEM_ZEROS_BASE (reinterpret_cast<std::uint32_t>(tensim::noc::kZeros))
