// Feeds the other operand, and writes the result, which common arguments 2 and 3 locate.
#include "feed.h"

namespace tensim::kernels::matmul {
namespace {

// A finished block leaves a few rows at a time, between the slices of the next.
class Drain {
 public:
  explicit Drain(const Plan& plan) : plan_(plan) {}

  void start(const Block& block) {
    block_ = block;
    row_ = 0;
  }

  // Writes the rows that are due when `done` of the next block's slices have been fed.
  void keep_up(uint32_t done) {
    const uint32_t row_pages = plan_.columns.longest_part;
    for (; row_ < plan_.rows.longest_part && row_ * plan_.slices < done * plan_.rows.longest_part;
         ++row_) {
      cb_wait_front(kCbOut, row_pages);
      if (row_ < block_.rows.count) write_row();
      cb_pop_front(kCbOut, row_pages);
    }
  }

 private:
  void write_row() const {
    const uint32_t row = block_.batch * plan_.rows.length + block_.rows.first + row_;
    const uint32_t first = row * plan_.columns.length + block_.columns.first;
    uint32_t from = get_read_ptr(kCbOut);
    for (uint32_t column = 0; column < block_.columns.count; ++column, from += out_.page_size) {
      noc::write(noc_index, from, out_.get_noc_addr(first + column), out_.page_size);
    }
    noc_async_writes_flushed();
  }

  const Plan& plan_;
  InterleavedBuffer out_ = common_buffer(2, page_bytes_of(kCbOut));
  Block block_{};
  uint32_t row_ = ~0U;
};

}  // namespace
}  // namespace tensim::kernels::matmul

void kernel_main() {
  using namespace tensim::kernels::matmul;
  const Plan& plan = tensim::kernels::plan_argument<Plan>();
  const Feed feed(plan, plan.reader_feeds_b == 0);
  Drain drain(plan);
  for (uint32_t step = 0; step < plan.steps.count; ++step) {
    const Block block = plan.block_at(step);
    feed.push_block(block, [&drain](uint32_t slices) { drain.keep_up(slices); });
    drain.start(block);
  }
  drain.keep_up(plan.slices);
  noc_async_full_barrier();
}
