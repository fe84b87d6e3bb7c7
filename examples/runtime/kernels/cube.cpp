// Cubes the tiles of circular buffer 0 into circular buffer 16. Its argument is their number.
#include "compute_kernel_api/eltwise_binary.h"

void kernel_main() {
  constexpr auto kIn = tt::CBIndex::c_0;
  constexpr auto kOut = tt::CBIndex::c_16;
  constexpr auto kFromDest = EltwiseBinaryReuseDestType::DEST_TO_SRCA;
  binary_op_init_common(kIn, kIn, kOut);
  for (uint32_t left = get_arg_val<uint32_t>(0); left > 0; --left) {
    cb_wait_front(kIn, 1);
    tile_regs_acquire();
    mul_tiles_init(kIn, kIn);
    mul_tiles(kIn, kIn, 0, 0, 0);
    binary_dest_reuse_tiles_init<ELWMUL, kFromDest>(kIn);
    binary_dest_reuse_tiles<ELWMUL, kFromDest>(kIn, 0, 0);
    tile_regs_commit();
    cb_pop_front(kIn, 1);

    cb_reserve_back(kOut, 1);
    tile_regs_wait();
    pack_tile(0, kOut);
    tile_regs_release();
    cb_push_back(kOut, 1);
  }
}
