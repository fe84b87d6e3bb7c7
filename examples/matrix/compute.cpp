// Adds the tiles of two circular buffers into a third, or multiplies them if the job says so.
#include "compute_kernel_api/eltwise_binary.h"

#ifdef MULTIPLY
constexpr auto init = [](auto... buffers) { mul_tiles_init(buffers...); };
constexpr auto combine = [](auto... operands) { mul_tiles(operands...); };
#else
constexpr auto init = [](auto... buffers) { add_tiles_init(buffers...); };
constexpr auto combine = [](auto... operands) { add_tiles(operands...); };
#endif

void kernel_main() {
  constexpr auto kA = tt::CBIndex::c_0, kB = tt::CBIndex::c_1, kResult = tt::CBIndex::c_16;
  binary_op_init_common(kA, kB, kResult);
  init(kA, kB);

  for (auto left = get_arg_val<uint32_t>(0); left > 0; --left) {
    cb_wait_front(kA, 1);
    cb_wait_front(kB, 1);
    tile_regs_acquire();
    combine(kA, kB, 0U, 0U, 0U);
    tile_regs_commit();
    cb_pop_front(kA, 1);
    cb_pop_front(kB, 1);

    cb_reserve_back(kResult, 1);
    tile_regs_wait();
    pack_tile(0, kResult);
    tile_regs_release();
    cb_push_back(kResult, 1);
  }
}
