// What every core knows of its tile's circular buffers. The data movement and compute interfaces
// build cb_wait_front and its kin on this.
#pragma once

#include <cstdint>

#include "ckernel_defs.h"
#include "ckernel_riscv.h"
#include "kernel_args.h"
#include "llk_assert.h"
#include "tensim_page_counters.h"

namespace tt {

// clang-format off
enum CBIndex : std::uint8_t {
  c_0, c_1, c_2, c_3, c_4, c_5, c_6, c_7, c_8, c_9, c_10, c_11, c_12, c_13, c_14, c_15,
  c_16, c_17, c_18, c_19, c_20, c_21, c_22, c_23, c_24, c_25, c_26, c_27, c_28, c_29, c_30, c_31,
};

// The names that older kernels use.
enum CB : std::uint8_t {
  c_in0, c_in1, c_in2, c_in3, c_in4, c_in5, c_in6, c_in7,
  c_out0 = 16, c_out1, c_out2, c_out3, c_out4, c_out5, c_out6, c_out7,
  c_intermed0, c_intermed1, c_intermed2, c_intermed3,
  c_intermed4, c_intermed5, c_intermed6, c_intermed7,
};
// clang-format on

using ::DataFormat;

}  // namespace tt

// One core's view of a buffer. Addresses and sizes are in bytes, on every core.
struct LocalCBInterface {
  std::uint32_t fifo_limit;
  std::uint32_t fifo_size;
  std::uint32_t fifo_page_size;
#ifdef LLK_TRISC
  // Unpack only consumes and pack only produces, and their local RAM is small.
  union {
    std::uint32_t fifo_rd_ptr, fifo_wr_ptr;
  };
  union {
    std::uint16_t tiles_acked, tiles_received;
  };
#else
  std::uint32_t fifo_rd_ptr, fifo_wr_ptr;
  std::uint16_t tiles_acked, tiles_received;
#endif
  std::uint16_t fifo_num_pages;
};

namespace tensim::cb {

// Clearing all of them would take longer than many a kernel runs.
[[gnu::section(".bss.uncleared")]] inline LocalCBInterface interfaces[context::kCircularBuffers];

#ifndef LLK_TRISC_MATH
[[gnu::constructor(101)]] static void set_up_interfaces() {
  std::uint32_t index = 0;
  for (std::uint32_t mask = tensim_context.circular_buffer_mask; mask != 0; mask >>= 1, ++index) {
    for (; (mask & 0xF) == 0; mask >>= 4) index += 4;
    if ((mask & 1) == 0) continue;
    const context::CircularBuffer& buffer = tensim_context.circular_buffers[index];
    LocalCBInterface& local = interfaces[index];
    local.fifo_page_size = buffer.page_bytes;
    local.fifo_num_pages = buffer.pages;
    local.fifo_size = buffer.pages * buffer.page_bytes;
    local.fifo_limit = buffer.address + local.fifo_size;
    local.fifo_rd_ptr = local.fifo_wr_ptr = buffer.address;
    local.tiles_acked = local.tiles_received = 0;
  }
}
#endif

// The addresses of the registers that count the pages pushed and popped, modulo 2^16.
constexpr std::uint32_t pushed_counter(std::uint32_t index) {
  return context::pushed_pages_register(kKernelGeneration, index);
}
constexpr std::uint32_t popped_counter(std::uint32_t index) {
  return context::popped_pages_register(kKernelGeneration, index);
}

// Holds the core until the buffer has `pages` that this core has not popped.
inline void wait_for_pages(std::uint32_t index, std::uint32_t pages) {
  LLK_ASSERT(pages <= interfaces[index].fifo_num_pages, "the circular buffer has fewer pages");
  const std::uint32_t popped = interfaces[index].tiles_acked;
  while (((ckernel::reg_read(pushed_counter(index)) - popped) & 0xFFFF) < pages) continue;
}

// Holds the core until the buffer has room for `pages` beyond those that this core has pushed.
inline void wait_for_room(std::uint32_t index, std::uint32_t pages) {
  LLK_ASSERT(pages <= interfaces[index].fifo_num_pages, "the circular buffer has fewer pages");
  const std::uint32_t pushed = interfaces[index].tiles_received;
  const std::uint32_t most_in_use = interfaces[index].fifo_num_pages - pages;
  while (((pushed - ckernel::reg_read(popped_counter(index))) & 0xFFFF) > most_in_use) continue;
}

inline std::uint32_t advanced(const LocalCBInterface& local, std::uint32_t pointer,
                              std::uint32_t pages) {
  pointer += pages * local.fifo_page_size;
  LLK_ASSERT(pointer <= local.fifo_limit, "the pages run past the end of the circular buffer");
  return pointer == local.fifo_limit ? pointer - local.fifo_size : pointer;
}

// These move this core's pointer on, and return the count for the caller to store in the counter
// once its accesses to the pages are complete.
inline std::uint32_t advance_front(std::uint32_t index, std::uint32_t pages) {
  LocalCBInterface& local = interfaces[index];
  local.fifo_rd_ptr = advanced(local, local.fifo_rd_ptr, pages);
  return local.tiles_acked += pages;
}

inline std::uint32_t advance_back(std::uint32_t index, std::uint32_t pages) {
  LocalCBInterface& local = interfaces[index];
  local.fifo_wr_ptr = advanced(local, local.fifo_wr_ptr, pages);
  return local.tiles_received += pages;
}

}  // namespace tensim::cb

// Not on the math thread, which has no pointers.
inline LocalCBInterface& get_local_cb_interface(std::uint32_t index) {
  return tensim::cb::interfaces[index];
}

inline DataFormat get_dataformat(std::uint32_t index) {
  return static_cast<DataFormat>(tensim_context.circular_buffers[index].format);
}

// The bytes of a 32x32 tile in the buffer's format, which need not be its page size.
inline std::uint32_t get_tile_size(std::uint32_t index) {
  return ckernel::GET_L1_HEADERLESS_TILE_SIZE(tensim_context.circular_buffers[index].format) *
         ckernel::kL1WordBytes;
}
