// Where a circular buffer's tiles are, and what form they take in the registers.
#pragma once

#include "circular_buffer.h"
#include "compute_kernel_api/common_globals.h"

namespace ckernel::compute {

inline uint32_t l1_format(uint32_t cb) {
  LLK_ASSERT(tensim_context.circular_buffers[cb].pages != 0,
             "the program has no such circular buffer");
  return to_underlying(get_dataformat(cb));
}

// SrcA and SrcB are too narrow for Float32, which is cut down unless it bypasses them.
inline uint32_t register_format(uint32_t cb) {
  using enum DataFormat;
  const uint32_t format = l1_format(cb);
  if (!is_one_of<Float32, Tf32>(format)) return format;
  if (!kWideDest) return to_underlying(Float16_b);
  return to_underlying(tensim_context.circular_buffers[cb].unpack_to_dest != 0 ? Float32 : Tf32);
}

inline bool bypasses_sources(uint32_t cb) {
  using enum DataFormat;
  if (!kWideDest) return false;
  const tensim::context::CircularBuffer& buffer = tensim_context.circular_buffers[cb];
  const uint32_t format = buffer.format, asked = buffer.unpack_to_dest;
  return is_one_of<Int32, UInt32>(format) || (asked != 0 && is_one_of<Float32, Tf32>(format));
}

// These are in the L1 words that the library takes, and not for the math thread.
inline uint32_t page_words(uint32_t cb) {
  return get_local_cb_interface(cb).fifo_page_size / kL1WordBytes;
}

inline uint32_t front_address(uint32_t cb, uint32_t page = 0) {
  const LocalCBInterface& local = get_local_cb_interface(cb);
  return L1_ADDRESS(local.fifo_rd_ptr + page * local.fifo_page_size);
}

inline uint32_t back_address(uint32_t cb, uint32_t page = 0) {
  const LocalCBInterface& local = get_local_cb_interface(cb);
  return L1_ADDRESS(local.fifo_wr_ptr + page * local.fifo_page_size);
}

}  // namespace ckernel::compute
