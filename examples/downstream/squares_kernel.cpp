// Writes the squares of 0, 1, 2... to a row in DRAM. Its arguments are the row's address and
// length.
#include "api/dataflow/dataflow_api.h"

void kernel_main() {
  const uint32_t count = get_arg_val<uint32_t>(1);
  const uint32_t bytes = count * sizeof(uint32_t);
  const InterleavedAddrGen<true> row{get_arg_val<uint32_t>(0), bytes};
  cb_reserve_back(0, 1);
  const uint32_t page = get_write_ptr(0);
  for (uint32_t i = 0; i < count; ++i) reinterpret_cast<volatile uint32_t*>(page)[i] = i * i;
  noc_async_write(page, row.get_noc_addr(0), bytes);
  noc_async_write_barrier();
}
