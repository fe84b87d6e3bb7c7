// Adds tiles, and prints a corner of each on its way.
#include "compute_kernel_api/eltwise_binary.h"
#include "debug/dprint.h"

void kernel_main() {
  constexpr auto kA = tt::CBIndex::c_0, kB = tt::CBIndex::c_1, kSum = tt::CBIndex::c_16;
  [[maybe_unused]] constexpr SliceRange kCorner{.h1 = 1, .w1 = 4};
  binary_op_init_common(kA, kB, kSum);
  add_tiles_init(kA, kB);

  const auto tiles = get_arg_val<uint32_t>(0);
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    cb_wait_front(kA, 1);
    cb_wait_front(kB, 1);
    DPRINT_UNPACK(DPRINT << "a " << tile << ": " << TSLICE(kA, 0, kCorner));
    tile_regs_acquire();
    add_tiles(kA, kB, 0, 0, 0);
    DEVICE_PRINT_MATH("DEST {}: {}", tile, DestSlice(0, kCorner));
    tile_regs_commit();
    cb_pop_front(kA, 1);
    cb_pop_front(kB, 1);

    cb_reserve_back(kSum, 1);
    tile_regs_wait();
    pack_tile(0, kSum);
    DPRINT_PACK(DPRINT << "sum " << tile << ": " << TSLICE(kSum, 0, kCorner));
    tile_regs_release();
    cb_push_back(kSum, 1);
  }
}
