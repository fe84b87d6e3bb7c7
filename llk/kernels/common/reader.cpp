// Reads consecutive pages of a buffer into circular buffer 0, whose pages have the same size.
// Common arguments: the address, and whether it is in DRAM. Arguments: the first page, the count.
#include "pages.h"

void kernel_main() {
  using namespace tensim::kernels;
  constexpr uint32_t kCb = tt::CBIndex::c_0;
  read_pages(kCb, common_buffer(0, page_bytes_of(kCb)), get_arg_val<uint32_t>(1),
             pages_from(get_arg_val<uint32_t>(0)));
}
