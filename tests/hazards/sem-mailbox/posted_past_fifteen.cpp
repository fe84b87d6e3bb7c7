// A credit is posted for each of 18 tiles, and taken as the tile is unpacked. A semaphore stops
// counting at 15.
#include "../support/pipeline.h"

void run_kernel(const std::uint32_t* /*args*/) {
  constexpr std::uint32_t kCredits = semaphore::UNPACK_OPERAND_SYNC;
  const std::uint32_t batch = with_bug ? tile_count : tile_count / 2;
  start_unpack();
  init_unpack_tile();
  for (std::uint32_t first = 0; first < tile_count; first += batch) {
    for (std::uint32_t tile = 0; tile < batch; ++tile) t6_semaphore_post(kCredits);  // REPORTED
    for (std::uint32_t tile = 0; tile < batch; ++tile) {
      t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(kCredits);
      t6_semaphore_get(kCredits);
      unpack_tile(tile_address(input, first + tile));
    }
  }
}
