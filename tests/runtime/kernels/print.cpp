// Arguments: the address of an int32 tensor, whether it is in DRAM, and its page size.
#include "dataflow_api.h"
#include "debug/dprint.h"

void kernel_main() {
  const auto argument = get_arg_val<uint32_t>;
  const tensim::InterleavedBuffer tensor{argument(0), argument(2), argument(1) != 0};
  cb_reserve_back(0, 1);
  noc_async_read(tensor.get_noc_addr(1), get_write_ptr(0), argument(2));
  noc_async_read_barrier();
  DPRINT << "read" << ENDL();
#ifdef COMPUTES
  DPRINT << *reinterpret_cast<volatile int32_t*>(get_write_ptr(0)) / 4.0F << ENDL();
#endif
}
