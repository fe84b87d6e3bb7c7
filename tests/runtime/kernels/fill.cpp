// After a delay, fills the pages of a tensor with a word. Arguments: the tensor's address, whether
// it is in DRAM, its pages, their size, the word, and the delay in cycles.
#include "dataflow_api.h"
#include "profiler.h"

void kernel_main() {
  const auto argument = get_arg_val<uint32_t>;
  const tensim::InterleavedBuffer tensor{argument(0), argument(3), argument(1) != 0};
  {
    ZONE_SCOPED("=delay, \"quoted\"")
    const auto now = [] { return ckernel::reg_read(tensim::map::kWallClockLow); };
    for (const uint32_t start = now(); now() - start < argument(5);) continue;
  }
  const uint32_t page = get_write_ptr(0);
  cb_reserve_back(0, 1);
  for (uint32_t word = 0; word < argument(3) / 4; ++word) {
    reinterpret_cast<volatile uint32_t*>(page)[word] = argument(4);
  }
  for (uint32_t index = 0; index < argument(2); ++index) {
    noc_async_write(page, tensor.get_noc_addr(index), argument(3));
  }
  noc_async_write_barrier();
}
