// Reads this tile's share of the rows from DRAM, and sends their sum to the collector.
#include "noc.h"
#include "profiler.h"
#include "rows.h"

void run_kernel(const std::uint32_t* args) {
  const std::uint32_t worker = args[0];
  const std::uint32_t row_count = args[1];
  const std::uint32_t share_bytes = row_count * kRowBytes;
  const NocAddress share = get_noc_addr(args[2], args[3], args[4] + worker * share_bytes);
  const std::uint32_t rows = args[5];
  const NocAddress partial = get_noc_addr(args[6], args[7], args[8] + worker * kRowBytes);
  const NocAddress arrivals = get_noc_addr(args[6], args[7], args[9]);

  {
    ZONE_SCOPED("read")
    noc_async_read(share, rows, share_bytes);
    noc_async_full_barrier();
  }
  add_up_rows(rows, row_count);
  noc_async_write(rows, partial, kRowBytes);
  noc_async_full_barrier();
  noc_semaphore_inc(arrivals, 1);
}
