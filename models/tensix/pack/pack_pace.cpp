#include "models/tensix/pack/pack_pace.hpp"

#include <algorithm>

#include "models/common/bits.hpp"

namespace tensim {

[[gnu::noinline]] void PackPace::take_on(Load load, bool accumulates) {
  const FormatTraits& from = traits_of(load.from);
  const FormatTraits& to = traits_of(load.to);
  uint32_t to_convert_whole_beat = parameters_->convert_cycles;
  if (from.bits == 32 || to.bits == 32) {
    to_convert_whole_beat = std::max(to_convert_whole_beat, parameters_->convert_cycles_32b);
  }
  if (from.shares_exponent && !to.shares_exponent) {
    to_convert_whole_beat = std::max(to_convert_whole_beat, parameters_->convert_cycles_from_block);
  }

  load_ = load;
  accumulates_ = accumulates;
  request_.bytes = divide_rounding_up(load.datums * to.bits, 8);
  request_.bytes_per_cycle = parameters_->l1_bytes_per_cycle;
  request_.cycles_per_line = accumulates ? parameters_->accumulate_slowdown : 1;
  pattern_ = arbiter_->pattern_of(request_);
  cycles_ = std::max<uint32_t>(
      {load.dest_bits == 32 ? parameters_->read_cycles_32b : 1,
       divide_rounding_up(load.datums * to_convert_whole_beat, beat_datums_),
       divide_rounding_up(request_.bytes, request_.bytes_per_cycle) * request_.cycles_per_line});
}

}  // namespace tensim
