// The reader pushes two tiles and the compute kernel consumes three. Unpack hangs, while the math
// core has only queued its instructions and looks nearly done.
#include "../support/compute.h"

void kernel_main() {
  unary_op_init_common(kIn, kOut);
  for (std::uint32_t tile = 0; tile < (with_bug ? tile_count + 1 : tile_count); ++tile) {
    cb_wait_front(kIn, 1);  // REPORTED
    append_tile(kIn, 0, kOut);
    cb_pop_front(kIn, 1);
  }
}
