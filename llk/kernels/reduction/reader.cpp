// Reads lines, for reductions and softmax. Common arguments: the address, and whether it is in
// DRAM.
#include "../common/pages.h"
#include "../common/plan_argument.h"
#include "plan.h"

void kernel_main() {
  using namespace tensim::kernels;
  using namespace reduction;
  const Lines& lines = plan_argument<Lines>();
  const uint32_t tiles = lines.tiles, passes = lines.passes;
  uint32_t line = 0, pass = 0, tile = 0, start = 0;
  const auto next_page = [&](uint32_t /*n*/) {
    if (tile == 0) start = lines.start_of(line);
    const uint32_t page = lines.page_at(start, tile);
    if (++tile == tiles) {
      tile = 0;
      if (++pass == passes) pass = 0, ++line;
    }
    return page;
  };
  read_pages(kCbIn, common_buffer(0, page_bytes_of(kCbIn)), lines.count * passes * tiles,
             next_page);
}
