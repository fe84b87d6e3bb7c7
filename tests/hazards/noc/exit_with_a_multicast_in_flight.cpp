// The kernel ends behind an atomic barrier. Multicasting a semaphore is an ordinary write, which
// that barrier does not wait for.
#include "../support/dataflow.h"

void kernel_main() {
  if (!is_sender()) return noc_semaphore_wait(semaphore_word(0), VALID);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) send_tile_to_all(tile);
  noc_async_write_barrier();
  const std::uint32_t word = get_semaphore(0);
  noc_semaphore_set(semaphore_word(0), VALID);
  noc_semaphore_set_multicast(word, on_all_tiles(word), kTilesOfRow - 1);  // REPORTED
  if (with_bug) {
    noc_async_atomic_barrier();
  } else {
    noc_async_write_barrier();
  }
}
