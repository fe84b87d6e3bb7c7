// Brings both operands into their circular buffers, with one request for each batch of tiles.
#include "dataflow_api.h"
#include "profiler.h"

void kernel_main() {
  constexpr auto kA = tt::CBIndex::c_0, kB = tt::CBIndex::c_1;
  const auto buffer_at = [](int first) {
    return get_noc_addr(get_arg_val<uint32_t>(first), get_arg_val<uint32_t>(first + 1),
                        get_arg_val<uint32_t>(first + 2));
  };
  const uint64_t a = buffer_at(0), b = buffer_at(3);
  const auto tiles = get_arg_val<uint32_t>(6);

  ZONE_SCOPED("read")
  constexpr uint32_t kBatch = 8;  // Half a circular buffer, and a divisor of `tiles`.
  const uint32_t tile_bytes = get_tile_size(kA);
  for (uint32_t first = 0; first < tiles; first += kBatch) {
    cb_reserve_back(kA, kBatch);
    cb_reserve_back(kB, kBatch);
    noc_async_read(a + first * tile_bytes, get_write_ptr(kA), kBatch * tile_bytes);
    noc_async_read(b + first * tile_bytes, get_write_ptr(kB), kBatch * tile_bytes);
    noc_async_read_barrier();
    cb_push_back(kA, kBatch);
    cb_push_back(kB, kBatch);
  }
}
