// Adds the tiles of two circular buffers into a third.
#include "compute_kernel_api/eltwise_binary.h"

void kernel_main() {
  constexpr auto kA = tt::CBIndex::c_0, kB = tt::CBIndex::c_1, kSum = tt::CBIndex::c_16;
  binary_op_init_common(kA, kB, kSum);
  add_tiles_init(kA, kB);

  for (auto left = get_arg_val<uint32_t>(0); left > 0; --left) {
    cb_wait_front(kA, 1);
    cb_wait_front(kB, 1);
    tile_regs_acquire();
    add_tiles(kA, kB, 0, 0, 0);
    tile_regs_commit();
    cb_pop_front(kA, 1);
    cb_pop_front(kB, 1);

    cb_reserve_back(kSum, 1);
    tile_regs_wait();
    pack_tile(0, kSum);
    tile_regs_release();
    cb_push_back(kSum, 1);
  }
}
