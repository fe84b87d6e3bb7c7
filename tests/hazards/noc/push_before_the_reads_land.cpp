// The reader pushes four pages without a read barrier. The reads are local, and usually win.
#include "../support/dataflow.h"

void kernel_main() {
  cb_reserve_back(kIn, tile_count);
  for (std::uint32_t offset = 0; offset < tile_count * kTileBytes; offset += kTileBytes) {
    const std::uint32_t page = get_write_ptr(kIn) + offset;
    noc_async_read(get_noc_addr(input + offset), page, kTileBytes);  // REPORTED
  }
  if (!with_bug) noc_async_read_barrier();
  cb_push_back(kIn, tile_count);
  noc_async_full_barrier();
}
