// tt-metal's interface for data movement kernels, which run on brisc and ncrisc.
#pragma once

#include "tensim_kernel.h"

#ifdef LLK_TRISC
#error "dataflow_api.h is for brisc and ncrisc; give this kernel one of them as its core"
#endif

#include <cstdint>

#include "circular_buffer.h"
#include "dataflow/interleaved.h"
#include "dataflow/noc_api.h"

inline void cb_reserve_back(std::uint32_t cb, std::uint32_t pages) {
  tensim::cb::wait_for_room(cb, pages);
  asm volatile("" ::: "memory");
}

// It waits for the core's stores, but reads into the pages need a barrier first.
inline void cb_push_back(std::uint32_t cb, std::uint32_t pages) {
  tensim::noc::finish_stores();
  ckernel::reg_write(tensim::cb::pushed_counter(cb), tensim::cb::advance_back(cb, pages));
}

inline void cb_wait_front(std::uint32_t cb, std::uint32_t pages) {
  tensim::cb::wait_for_pages(cb, pages);
  invalidate_l1_cache();
}

// Writes from the pages must have been flushed.
inline void cb_pop_front(std::uint32_t cb, std::uint32_t pages) {
  tensim::noc::finish_stores();
  ckernel::reg_write(tensim::cb::popped_counter(cb), tensim::cb::advance_front(cb, pages));
}

// Whether cb_reserve_back and cb_wait_front would return at once.
inline bool cb_pages_reservable_at_back(std::uint32_t cb, std::uint32_t pages) {
  const LocalCBInterface& local = get_local_cb_interface(cb);
  const std::uint16_t in_use =
      local.tiles_received - ckernel::reg_read(tensim::cb::popped_counter(cb));
  return in_use + pages <= local.fifo_num_pages;
}

inline bool cb_pages_available_at_front(std::uint32_t cb, std::uint32_t pages) {
  const std::uint16_t waiting =
      ckernel::reg_read(tensim::cb::pushed_counter(cb)) - get_local_cb_interface(cb).tiles_acked;
  invalidate_l1_cache();
  return waiting >= pages;
}

inline std::uint32_t get_write_ptr(std::uint32_t cb) {
  return get_local_cb_interface(cb).fifo_wr_ptr;
}

inline std::uint32_t get_read_ptr(std::uint32_t cb) {
  return get_local_cb_interface(cb).fifo_rd_ptr;
}
