// Transposes one row-major 32x32 matrix by tilize, transpose and pack-untilize. Only unpack waits
// for the tilized tile, so math reaches the call that reorders DEST while pack is still reading it.
#include "compute_kernel_api/pack_untilize.h"
#include "compute_kernel_api/tilize.h"
#include "compute_kernel_api/transpose_wh.h"

namespace NAMESPACE {

void MAIN {
  constexpr auto kRowsIn = tt::CBIndex::c_0, kTile = tt::CBIndex::c_24,
                 kRowsOut = tt::CBIndex::c_16;
  constexpr uint32_t kRows = 32;  // Each is a page.
  compute_kernel_hw_startup(kRowsIn, kTile);

  tilize_init(kRowsIn, 1, kTile);
  cb_wait_front(kRowsIn, kRows);
  cb_reserve_back(kTile, 1);
  tilize_block(kRowsIn, 1, kTile);
  cb_push_back(kTile, 1);
  cb_pop_front(kRowsIn, kRows);
  tilize_uninit(kRowsIn, kTile);

  cb_wait_front(kTile, 1);
  transpose_wh_init_short(kTile);
  pack_untilize_dst_init_short<1>(kRowsOut);
  tile_regs_acquire();
  transpose_wh_tile(kTile, 0, 0);
  tile_regs_commit();
  cb_reserve_back(kRowsOut, kRows);
  tile_regs_wait();
  pack_untilize_dst<1>(kRowsOut);
  tile_regs_release();
  cb_push_back(kRowsOut, kRows);
  cb_pop_front(kTile, 1);
  pack_untilize_uninit(kRowsOut);
}

}  // namespace NAMESPACE
