// Sends this Tensix tile's share of the sum to DRAM.
#include "dataflow_api.h"

void kernel_main() {
  constexpr auto kSum = tt::CBIndex::c_16;
  const auto sum = TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(0));
  const auto first = get_arg_val<uint32_t>(0), count = get_arg_val<uint32_t>(1);

  for (uint32_t tile = first; tile < first + count; ++tile) {
    cb_wait_front(kSum, 1);
    noc_async_write_tile(tile, sum, get_read_ptr(kSum));
    noc_async_writes_flushed();
    cb_pop_front(kSum, 1);
  }
  noc_async_write_barrier();
}
