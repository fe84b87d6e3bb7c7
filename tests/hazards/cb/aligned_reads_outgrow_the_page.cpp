// Short rows are read from DRAM into one page, each at DRAM's alignment. The page has room for one.
#include "../support/dataflow.h"

void kernel_main() {
  constexpr std::uint32_t kRowBytes = 16, kRows = 2;
  const std::uint32_t cb = with_bug ? tt::CBIndex::c_1 : tt::CBIndex::c_3;  // 16 bytes, or 128.
  const std::uint64_t rows = get_noc_addr_from_bank_id<true>(0, extra);
  cb_reserve_back(cb, 1);
  for (std::uint32_t offset = 0; offset < kRows * DRAM_ALIGNMENT; offset += DRAM_ALIGNMENT) {
    noc_async_read(rows + offset, get_write_ptr(cb) + offset, kRowBytes);  // REPORTED
  }
  noc_async_read_barrier();
  ckernel::reg_write(output, ckernel::reg_read(get_write_ptr(cb)));
}
