// What the host tells a kernel in tt-metal's style before it starts. The host includes this too,
// and writes one KernelContext to the symbol `tensim_context` of each ELF that has it.
#pragma once

#include <cstdint>

namespace tensim::context {

inline constexpr std::uint32_t kCircularBuffers = 32;
inline constexpr std::uint32_t kCommonArguments = 64;
inline constexpr std::uint32_t kSemaphores = 16;
inline constexpr std::uint32_t kSemaphoreBytes = 16;
inline constexpr std::uint32_t kMaxDramBanks = 64;
inline constexpr std::uint32_t kMaxL1Banks = 256;
// A flag in the first of the two compile-time arguments of a TensorAccessor.
inline constexpr std::uint32_t kAccessorInDram = 2;

struct CircularBuffer {
  std::uint32_t address;
  std::uint32_t page_bytes;
  std::uint32_t pages;           // Zero if the program has no such buffer.
  std::uint16_t format;          // The hardware's code, as in DataFormat.
  std::uint16_t unpack_to_dest;  // 32-bit data bypasses SrcA, and so keeps every bit.
};

// Page p of an interleaved buffer is in bank p % count, at the buffer's address plus the bank's
// offset plus p / count aligned pages.
struct Bank {
  std::uint8_t x;  // In NoC 0's coordinates.
  std::uint8_t y;
  std::uint16_t offset_mebibytes;
};

struct KernelContext {
  std::uint32_t common_arguments[kCommonArguments];
  std::uint32_t circular_buffer_mask;  // Bit i is set if buffer i exists.
  CircularBuffer circular_buffers[kCircularBuffers];
  std::uint32_t semaphores;  // The address of the first.
  std::uint32_t noc_columns;
  std::uint32_t noc_rows;
  std::uint32_t dram_bank_count;
  std::uint32_t l1_bank_count;
  Bank dram_banks[kMaxDramBanks];
  Bank l1_banks[kMaxL1Banks];
};

}  // namespace tensim::context
