// With a first argument of 1, fills L1 between the next two with a pattern. With 0, writes the end
// of the last word there that has changed to the DRAM tensor at the fourth.
#include "dataflow_api.h"

void kernel_main() {
  constexpr uint32_t kPattern = 0xA5C3A5C3;
  constexpr uint32_t kStep = 64;
  const auto argument = get_arg_val<uint32_t>;
  uint32_t changed_end = 0;
  for (uint32_t address = argument(1); address < argument(2); address += kStep) {
    volatile uint32_t& word = *reinterpret_cast<volatile uint32_t*>(address);
    if (argument(0) != 0) word = kPattern;
    if (word != kPattern) changed_end = address + kStep;
  }
  if (argument(0) != 0) return;
  *reinterpret_cast<volatile uint32_t*>(get_semaphore(0)) = changed_end;
  noc_async_write(get_semaphore(0), tensim::InterleavedBuffer{argument(3), 4, true}.get_noc_addr(0),
                  4);
  noc_async_write_barrier();
}
