// The kernel packs a tile into a scratch buffer and unpacks it again. The source is in order, but
// the two are different threads: unpack reads and pops the page before pack has pushed it.
#include "../support/compute.h"

void kernel_main() {
  unary_op_init_common(kIn, kOut);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    move_tile(kIn, kScratch);
    if (!with_bug) cb_wait_front(kScratch, 1);
    append_tile(kScratch, 0, kOut);
    cb_pop_front(kScratch, 1);  // REPORTED
  }
}
