// Brings this Tensix tile's share of both operands into their circular buffers.
#include "dataflow_api.h"

void kernel_main() {
  constexpr auto kA = tt::CBIndex::c_0, kB = tt::CBIndex::c_1;
  constexpr auto kArgsOfA = TensorAccessorArgs<0>();
  constexpr auto kArgsOfB = TensorAccessorArgs<kArgsOfA.next_compile_time_args_offset()>();
  const auto a = TensorAccessor(kArgsOfA, get_common_arg_val<uint32_t>(0), get_tile_size(kA));
  const auto b = TensorAccessor(kArgsOfB, get_common_arg_val<uint32_t>(1), get_tile_size(kB));
  const auto first = get_arg_val<uint32_t>(0), count = get_arg_val<uint32_t>(1);

  for (uint32_t tile = first; tile < first + count; ++tile) {
    cb_reserve_back(kA, 1);
    cb_reserve_back(kB, 1);
    noc_async_read_tile(tile, a, get_write_ptr(kA));
    noc_async_read_tile(tile, b, get_write_ptr(kB));
    noc_async_read_barrier();
    cb_push_back(kA, 1);
    cb_push_back(kB, 1);
  }
}
