// The push is guarded for the unpack thread, where it does nothing. The writer waits for ever.
#include "../support/compute.h"

void kernel_main() {
  unary_op_init_common(kIn, kOut);
  cb_reserve_back(kOut, tile_count);
  for (std::uint32_t tile = 0; tile < tile_count; ++tile) {
    cb_wait_front(kIn, 1);
    copy_through_dest(kIn, 0, kOut);
    cb_pop_front(kIn, 1);
  }
  if (with_bug) {
    UNPACK((cb_push_back(kOut, tile_count)));
  } else {
    PACK((cb_push_back(kOut, tile_count)));
  }
}
