// Streams runs of a buffer's pages through a circular buffer, for the built-in kernels.
#pragma once

#include <algorithm>

#include "dataflow_api.h"

namespace tensim::kernels {

// The buffer whose address is common argument `first`. The next says whether it is in DRAM.
inline InterleavedBuffer common_buffer(uint32_t first, uint32_t page_bytes) {
  return {get_common_arg_val<uint32_t>(first), page_bytes,
          get_common_arg_val<uint32_t>(first + 1) != 0};
}

inline uint32_t page_bytes_of(uint32_t cb) { return get_local_cb_interface(cb).fifo_page_size; }

// Half the circular buffer, so that the other side can work on the rest, and never across its end.
inline uint32_t next_batch(uint32_t cb, uint32_t pointer, uint32_t pages_left) {
  const LocalCBInterface& local = get_local_cb_interface(cb);
  const uint32_t half = std::max<uint32_t>(local.fifo_num_pages / 2, 1);
  const uint32_t batch = std::min(half, pages_left);
  const uint32_t bytes_to_end = local.fifo_limit - pointer;
  return batch * local.fifo_page_size <= bytes_to_end ? batch : bytes_to_end / local.fifo_page_size;
}

// Pushes `count` pages. The n-th is page `page_at(n)` of the buffer; n only ever grows by one.
void read_pages(uint32_t cb, const InterleavedBuffer& buffer, uint32_t count, auto page_at) {
  const uint32_t stride = page_bytes_of(cb);
  for (uint32_t done = 0; done < count;) {
    uint32_t to = get_write_ptr(cb);
    const uint32_t batch = next_batch(cb, to, count - done);
    cb_reserve_back(cb, batch);
    for (const uint32_t end = done + batch; done < end; ++done, to += stride) {
      noc::read(noc_index, buffer.get_noc_addr(page_at(done)), to, buffer.page_size);
    }
    noc_async_read_barrier();
    cb_push_back(cb, batch);
  }
}

// Pops `count` pages, and returns when they have arrived.
void write_pages(uint32_t cb, const InterleavedBuffer& buffer, uint32_t count, auto page_at) {
  const uint32_t stride = page_bytes_of(cb);
  for (uint32_t done = 0; done < count;) {
    uint32_t from = get_read_ptr(cb);
    const uint32_t batch = next_batch(cb, from, count - done);
    for (uint32_t page = 1; page <= batch; ++page, ++done, from += stride) {
      cb_wait_front(cb, page);
      noc::write(noc_index, from, buffer.get_noc_addr(page_at(done)), buffer.page_size);
    }
    noc_async_writes_flushed();
    cb_pop_front(cb, batch);
  }
  noc_async_write_barrier();
}

// The `page_at` of consecutive pages.
inline auto pages_from(uint32_t first) {
  return [first](uint32_t n) { return first + n; };
}

}  // namespace tensim::kernels
