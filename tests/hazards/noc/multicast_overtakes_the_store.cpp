// In each round the sender stores a new value to a word and multicasts that word. Nothing makes the
// store land before the NoC reads it. The library's own calls wait, so this goes below them.
#include "../support/dataflow.h"

void kernel_main() {
  constexpr std::uint32_t kRound = 0, kReady = 1, kReceivers = kTilesOfRow - 1;
  const std::uint32_t word = get_semaphore(kRound);
  const auto receivers = tensim::noc::rectangle(noc_index, on_all_tiles(word), kReceivers, 0);
  for (std::uint32_t round = 1; round <= tile_count; ++round) {
    if (is_sender()) {
      noc_semaphore_wait_min(semaphore_word(kReady), round * kReceivers);
      send_tile_to_all(round - 1);
      noc_semaphore_set(semaphore_word(kRound), round);  // REPORTED
      if (!with_bug) ckernel::load_blocking(semaphore_word(kRound));
      tensim::noc::write_packet(noc_index, word, receivers, word, sizeof(round));  // REPORTED
      noc_async_writes_flushed();
    } else {
      noc_semaphore_inc(get_noc_addr(kSenderX, kRow, get_semaphore(kReady)), 1);
      noc_semaphore_wait(semaphore_word(kRound), round);
    }
  }
  noc_async_full_barrier();
}
