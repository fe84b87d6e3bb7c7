#include "models/tensix/math/result_pipeline.hpp"

#include "models/steady/tape.hpp"

namespace tensim {
namespace {

// Calls `visit` for each aligned block of eight storage rows. The swizzle can split one access
// over two, so look at both of its ends.
template <typename Visit>
void for_each_block(const DestRows& rows, Visit visit) {
  const unsigned first = rows.storage[0] / kBlockRows;
  const unsigned last = rows.storage[rows.count - 1] / kBlockRows;
  const auto visit_halves = [&](unsigned block) {
    visit(block);
    if (rows.wide) visit(block + kLowHalfDistance / kBlockRows);
  };
  visit_halves(first);
  if (rarely(last != first)) visit_halves(last);
}

[[gnu::noinline]] void restore_kept_columns(const DestStorage& dest,
                                            const ResultPipeline::Landing& landing,
                                            DestBlock& data) {
  DestBlock held{};
  dest.read(landing.rows, InvalidRows::zeros, held);
  for (unsigned row = 0; row < landing.rows.count; ++row) {
    for (unsigned column = 0; column < kColumns; ++column) {
      if (bit(landing.kept_high, column)) data.high[row][column] = held.high[row][column];
      if (bit(landing.kept_low, column)) data.low[row][column] = held.low[row][column];
    }
  }
}

void write_result(DestStorage& dest, const ResultPipeline::Landing& landing, DestBlock& data) {
  if ((landing.kept_high | landing.kept_low) != 0) restore_kept_columns(dest, landing, data);
  dest.write(landing.rows, data, landing.validate);
}

}  // namespace

bool ResultPipeline::blocks_read(const DestRows& rows, Cycle now) const {
  bool blocked = false;
  for_each_block(rows, [&](unsigned block) { blocked |= now < readable_at_[block]; });
  return blocked;
}

ResultPipeline::Result& ResultPipeline::launch(const DestRows& rows, uint32_t latency, Cycle now) {
  const Cycle due = std::max(now + latency, in_flight_.empty() ? 0 : in_flight_.back().due);
  for_each_block(rows, [&](unsigned block) {
    readable_at_[block] = std::max(due, now + 1 + write_to_read_stall_);
  });
  Result& result = in_flight_.extend();
  result.rows = rows;
  result.kept_high = result.kept_low = 0;
  result.validate = ~0U;
  result.due = due;
  return result;
}

void ResultPipeline::cancel_validation(unsigned first_bit, unsigned count) {
  for (unsigned age = 0; age < in_flight_.size(); ++age) {
    Result& result = in_flight_[age];
    for (unsigned i = 0; i < result.rows.count; ++i) {
      if (result.rows.valid_bit[i] - first_bit < count) result.validate &= ~(1U << i);
    }
  }
}

Cycle ResultPipeline::land(DestStorage& dest, Cycle now, NodeObserver* observer, Tape* tape) {
  for (; !in_flight_.empty(); in_flight_.pop_front()) {
    Result& result = in_flight_.front();
    if (result.due > now) return result.due;
    write_result(dest, result, result.data);
    if (rarely(tape != nullptr)) {
      tape->add([&dest, landing = static_cast<const Landing&>(result), &data = result.data] {
        write_result(dest, landing, data);
      });
    }
    if (is_following_data(observer)) observer->on(event::ResultLanded{});
  }
  return kNever;
}

}  // namespace tensim
