// Unpack keeps at most one tile ahead of math, by a semaphore. SEMINIT gets its index where a mask
// belongs, so its maximum is never set.
#include "../support/pipeline.h"

constexpr std::uint32_t kAhead = semaphore::FPU_SFPU;

void run_kernel(const std::uint32_t* /*args*/) {
#if defined(LLK_TRISC_UNPACK)
  start_unpack();
  init_unpack_tile();
  TT_SEMINIT(1, 0, with_bug ? kAhead : semaphore::t6_sem(kAhead));
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    t6_semaphore_wait_on_max<p_stall::STALL_SYNC>(kAhead);  // REPORTED
    t6_semaphore_post(kAhead);
    unpack_tile(tile_address(input, tile));
  }
#elif defined(LLK_TRISC_MATH)
  copy_tiles_then([](std::uint32_t /*slot*/) {
    t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(kAhead);
    t6_semaphore_get(kAhead);
  });
#endif
}
