// The kernel waits for one tile four times, and takes that for four tiles. A wait counts from the
// front of the buffer.
#include "../support/compute.h"

void kernel_main() {
  unary_op_init_common(kIn, kOut);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    cb_wait_front(kIn, with_bug ? 1 : tile + 1);
    append_tile(kIn, tile, kOut);  // REPORTED
  }
  cb_wait_front(kIn, tile_count);
  cb_pop_front(kIn, tile_count);
}
