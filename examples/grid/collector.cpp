// Waits for a row from every worker, and writes their sum to DRAM.
#include "noc.h"
#include "profiler.h"
#include "rows.h"

void run_kernel(const std::uint32_t* args) {
  const std::uint32_t workers = args[0];
  const std::uint32_t partials = args[1];
  const auto* arrivals = reinterpret_cast<const volatile std::uint32_t*>(args[2]);
  const NocAddress sums = get_noc_addr(args[3], args[4], args[5]);

  {
    ZONE_SCOPED("wait")
    noc_semaphore_wait(arrivals, workers);
  }
  add_up_rows(partials, workers);
  noc_async_write(partials, sums, kRowBytes);
  noc_async_full_barrier();
}
