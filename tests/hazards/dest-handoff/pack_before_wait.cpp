// The calls are in the wrong order: pack reads DEST before it has waited for math.
#include "../support/compute.h"

void kernel_main() {
  unary_op_init_common(kIn, kOut);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    cb_wait_front(kIn, 1);
    cb_reserve_back(kOut, 1);
    tile_regs_acquire();
    copy_tile(kIn, 0, 0);              // REPORTED
    if (with_bug) pack_tile(0, kOut);  // REPORTED
    tile_regs_commit();
    tile_regs_wait();
    if (!with_bug) pack_tile(0, kOut);
    tile_regs_release();
    cb_push_back(kOut, 1);
    cb_pop_front(kIn, 1);
  }
}
