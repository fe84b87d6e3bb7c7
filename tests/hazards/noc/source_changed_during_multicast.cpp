// The sender multicasts a block and then a flag, and clears its own copy of the flag for the next
// round. The NoC may not have read that copy yet.
#include "../support/dataflow.h"

void kernel_main() {
  if (!is_sender()) return noc_semaphore_wait(semaphore_word(0), VALID);
  noc_semaphore_set(semaphore_word(0), VALID);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) send_tile_to_all(tile);
  const std::uint32_t word = get_semaphore(0);
  noc_semaphore_set_multicast(word, on_all_tiles(word), kTilesOfRow - 1);  // REPORTED
  if (!with_bug) noc_async_writes_flushed();
  noc_semaphore_set(semaphore_word(0), INVALID);  // REPORTED
  noc_async_write_barrier();
}
