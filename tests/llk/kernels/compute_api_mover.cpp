// Fills compute_api.cpp's input buffers, and empties its output. The arguments are their addresses.
#include "dataflow_api.h"

void kernel_main() {
  for (uint32_t cb = tt::c_0; cb <= tt::c_1; ++cb) {
    const LocalCBInterface& input = get_local_cb_interface(cb);
    cb_reserve_back(cb, input.fifo_num_pages);
    noc_async_read(get_noc_addr(get_arg_val<uint32_t>(cb)), get_write_ptr(cb), input.fifo_size);
    noc_async_read_barrier();
    cb_push_back(cb, input.fifo_num_pages);
  }
  const LocalCBInterface& output = get_local_cb_interface(tt::c_16);
  cb_wait_front(tt::c_16, output.fifo_num_pages);
  noc_async_write(get_read_ptr(tt::c_16), get_noc_addr(get_arg_val<uint32_t>(2)), output.fifo_size);
  noc_async_write_barrier();
  cb_pop_front(tt::c_16, output.fifo_num_pages);
}
