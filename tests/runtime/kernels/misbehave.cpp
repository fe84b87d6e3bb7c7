// Goes wrong in the way that its argument chooses.
#include "dataflow_api.h"

void kernel_main() {
  const uint32_t mistake = get_arg_val<uint32_t>(0);
  if (mistake == 0) cb_wait_front(0, 1);  // Nobody pushes.
  if (mistake == 1) ckernel::reg_write(0x70000000, 1);
  if (mistake == 2) {
    const uint32_t page = get_write_ptr(0);
    noc_async_read(get_noc_addr(get_semaphore(0)), page, 16);
    ckernel::load_blocking(reinterpret_cast<volatile uint32_t*>(page));  // Before the barrier.
    noc_async_read_barrier();
  }
}
