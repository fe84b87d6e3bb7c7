// Each receiver acknowledges with an atomic increment, and ends behind a write barrier only.
#include "../support/dataflow.h"

void kernel_main() {
  if (is_sender()) {
    for (std::uint32_t tile = 0; tile < tile_count; ++tile) send_tile_to_all(tile);
    noc_semaphore_wait(semaphore_word(0), kTilesOfRow - 1);
  } else {
    noc_semaphore_inc(get_noc_addr(kSenderX, kRow, get_semaphore(0)), 1);  // REPORTED
  }
  noc_async_write_barrier();
  if (!with_bug) noc_async_atomic_barrier();
}
