// Brings both operands into their circular buffers, a batch of tiles at a time.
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
  constexpr uint32_t kBatch = 8;  // Half a circular buffer, and a divisor of `tiles`.
  const uint32_t tile_bytes = get_tile_size(kA);
  for (uint32_t first = 0; first < tiles; first += kBatch) {
    cb_reserve_back(kA, kBatch);
    cb_reserve_back(kB, kBatch);
    for (uint32_t i = 0; i < kBatch; ++i) {
      noc_async_read_tile(first + i, a, get_write_ptr(kA) + i * tile_bytes);
      noc_async_read_tile(first + i, b, get_write_ptr(kB) + i * tile_bytes);
    }
    noc_async_read_barrier();
    cb_push_back(kA, kBatch);
    cb_push_back(kB, kBatch);
  }
}
