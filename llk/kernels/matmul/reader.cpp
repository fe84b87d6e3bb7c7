// Feeds A. Common arguments: its address, and whether it is in DRAM.
#include "feed.h"

void kernel_main() {
  using namespace tensim::kernels::matmul;
  const Plan& plan = tensim::kernels::plan_argument<Plan>();
  const Operand& a = plan.a;
  const Feed feed(plan, a, kCbA, plan.a_pages());
  for (uint32_t step = 0; step < plan.steps.count; ++step) {
    const Block block = plan.block_at(step);
    const uint32_t corner = feed.first_page_of(block.batch) + block.rows.first * a.line_stride;
    for (uint32_t slice = 0; slice < plan.slices; ++slice) {
      const Span depth = plan.slice_at(slice);
      feed.push({corner + depth.first * a.depth_stride, block.rows.count, a.line_stride,
                 depth.count, a.depth_stride});
    }
  }
  noc_async_full_barrier();
}
