// Blocks of three tiles in a buffer of four. An index does not wrap, so the second block's last two
// tiles lie beyond the buffer.
#include "../support/compute.h"

void kernel_main() {
  const std::uint32_t block = with_bug ? 3 : 2;
  unary_op_init_common(kIn, kOut);
  for (std::uint32_t first = 0; first < tile_count; first += block) {
    cb_wait_front(kIn, block);
    for (std::uint32_t tile = 0; tile < block; ++tile) append_tile(kIn, tile, kOut);  // REPORTED
    for (std::uint32_t tile = 0; tile < block; ++tile) cb_pop_front(kIn, 1);
  }
}
