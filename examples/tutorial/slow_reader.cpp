// Brings both operands into their circular buffers, a pair of tiles at a time.
#include "dataflow_api.h"
#include "profiler.h"

void kernel_main() {
  constexpr auto kA = tt::CBIndex::c_0, kB = tt::CBIndex::c_1;
  constexpr auto kArgsOfA = TensorAccessorArgs<0>();
  constexpr auto kArgsOfB = TensorAccessorArgs<kArgsOfA.next_compile_time_args_offset()>();
  const auto a = TensorAccessor(kArgsOfA, get_arg_val<uint32_t>(0));
  const auto b = TensorAccessor(kArgsOfB, get_arg_val<uint32_t>(1));
  const auto tiles = get_arg_val<uint32_t>(2);

  ZONE_SCOPED("read")
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    cb_reserve_back(kA, 1);
    cb_reserve_back(kB, 1);
    noc_async_read_tile(tile, a, get_write_ptr(kA));
    noc_async_read_tile(tile, b, get_write_ptr(kB));
    noc_async_read_barrier();
    cb_push_back(kA, 1);
    cb_push_back(kB, 1);
  }
}
