// Writes lines. Common arguments: the address, and whether it is in DRAM.
#include "../common/pages.h"
#include "../common/plan_argument.h"
#include "../reduction/plan.h"

void kernel_main() {
  using namespace tensim::kernels;
  using namespace reduction;
  const Lines& lines = plan_argument<Lines>();
  const uint32_t tiles = lines.tiles;
  write_pages(kCbOut, common_buffer(0, page_bytes_of(kCbOut)), lines.count * tiles,
              [&](uint32_t n) { return lines.page_at(lines.start_of(n / tiles), n % tiles); });
}
