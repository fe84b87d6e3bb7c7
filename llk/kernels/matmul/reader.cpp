// Feeds one operand.
#include "feed.h"

void kernel_main() {
  using namespace tensim::kernels::matmul;
  const Plan& plan = tensim::kernels::plan_argument<Plan>();
  const Feed feed(plan, plan.reader_feeds_b != 0);
  for (uint32_t step = 0; step < plan.steps.count; ++step) {
    feed.push_block(plan.block_at(step), [](uint32_t /*slices*/) {});
  }
  noc_async_full_barrier();
}
