// A running sum lives in one page, which each round unpacks, adds to and packs again. Nothing makes
// the next unpack wait for the last pack.
#include "../support/compute.h"
#include "compute_kernel_api/eltwise_binary.h"

void kernel_main() {
  unary_op_init_common(kIn, kOut);
  cb_wait_front(kIn, tile_count);
  append_tile(kIn, 0, kScratch);
  append_tile(kIn, 0, kOut);
  cb_wait_front(kScratch, 1);
  add_tiles_init(kScratch, kIn);
  for (std::uint32_t tile = 1; tile < tile_count; ++tile) {
    cb_reserve_back(kOut, 1);
    tile_regs_acquire();
    add_tiles(kScratch, kIn, 0, tile, 0);  // REPORTED
    tile_regs_commit();
    tile_regs_wait();
    pack_tile<true>(0, kScratch, 0);  // REPORTED
    pack_tile(0, kOut);
    tile_regs_release();
    cb_push_back(kOut, 1);
    if (!with_bug) {
      PACK((t6_semaphore_post<p_stall::PACK>(semaphore::PACK_DONE)));
      UNPACK((t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(semaphore::PACK_DONE)));
      UNPACK((t6_semaphore_get(semaphore::PACK_DONE)));
    }
  }
  cb_pop_front(kScratch, 1);
  cb_pop_front(kIn, tile_count);
}
