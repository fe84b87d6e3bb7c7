// As copy.cpp, but in tt-metal's style: a reader, a compute kernel and a writer.
#include "tensim_kernel.h"
#ifdef LLK_TRISC
#include "compute.h"
#else
#include "dataflow.h"
#endif

void kernel_main() {
#if defined(LLK_NCRISC)
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    cb_reserve_back(kIn, 1);
    noc_async_read(get_noc_addr(input + tile * kTileBytes), get_write_ptr(kIn), kTileBytes);
    noc_async_read_barrier();
    cb_push_back(kIn, 1);
  }
#elif defined(LLK_BRISC)
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    cb_wait_front(kOut, 1);
    noc_async_write(get_read_ptr(kOut), get_noc_addr(output + tile * kTileBytes), kTileBytes);
    noc_async_write_barrier();
    cb_pop_front(kOut, 1);
  }
#else
  unary_op_init_common(kIn, kOut);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) move_tile(kIn, kOut);
#endif
}
